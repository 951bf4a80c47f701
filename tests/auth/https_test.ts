import assert from "node:assert/strict";
import { privateCertificate } from "../transport/certificate.ts";
import { browseWith, login } from "./person.ts";
import { CLIENT, protectedServer } from "./protected_server.ts";

const ADD = ["tools", "call", "add", "--arg", "a=1", "--arg", "b=2"];
const NOT_TRUSTED = /certificate is not trusted.*\n.*--ca-file FILE.* -k/;
const { ca, ...certified } = await privateCertificate();

async function signIn(server: ReturnType<typeof protectedServer>, flags: string[]) {
  using browser = Deno.createHttpClient({ caCerts: [ca] });
  const visit = (url: string) => browseWith(browser, url);
  return await login([...server.target, ...flags], { env: server.env }, visit);
}

for (const flag of ["--ca-file", "-k"]) {
  Deno.test(`${flag} holds for every step of OAuth over https`, async () => {
    await using server = protectedServer({ tls: { resource: certified, authority: certified } });
    const trust = flag === "-k" ? [flag] : [flag, server.home.write("ca.pem", ca)];
    const succeeds = ({ code, stderr }: { code: number; stderr: string }) =>
      assert.equal(code, 0, stderr);

    succeeds(await signIn(server, trust));
    server.expireAccessTokens();
    succeeds(await server.run(...ADD, ...trust));
    succeeds(await server.run("logout", ...trust));
    assert.equal(server.seen.revoked.length, 1);
    succeeds(await server.run(...ADD, ...trust, "--client-id", CLIENT.id));
    assert.equal(
      server.grantTypes().join(),
      "authorization_code,refresh_token,client_credentials",
    );
  });
}

Deno.test("an authorization server that is not trusted is named, and is sent nothing", async () => {
  await using server = protectedServer({ tls: { authority: certified } });
  assert.equal((await signIn(server, ["-k"])).code, 0);
  server.expireAccessTokens();
  server.seen.authority.length = 0;

  const refused = [
    await signIn(server, []),
    await server.run(...ADD),
    await server.run(...ADD, "--client-id", CLIENT.id),
  ];
  assert.deepEqual(refused.map(({ code }) => code), [1, 3, 3]);
  for (const { stderr } of refused) {
    assert.ok(stderr.includes(`No answer from ${server.issuer}/`), stderr);
    assert.match(stderr, NOT_TRUSTED);
  }
  assert.deepEqual(server.seen.authority, []);
  assert.equal((await server.run(...ADD, "-k")).code, 0, "the sign-in was kept");
});
