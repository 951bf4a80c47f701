import assert from "node:assert/strict";
import { Secrets } from "../../src/common/secrets.ts";

function knowing(values: Record<string, string>) {
  const secrets = new Secrets();
  for (const [name, value] of Object.entries(values)) secrets.add(value, name);
  return secrets;
}

Deno.test("a secret is hidden bare, after its scheme, in JSON and in a URL", () => {
  const secrets = knowing({ Authorization: "Bearer abc123", password: 'p"ss word' });
  assert.equal(
    secrets.redact('Bearer abc123, abc123, "p\\"ss word", ?p=p%22ss%20word'),
    '[redacted], [redacted], "[redacted]", ?p=[redacted]',
  );
});

Deno.test("a contract loses credentials, but not the plain words of a header or an argument", () => {
  const secrets = knowing({
    "X-Stage": "production",
    "X-Api-Key": "opensesame",
    root: "/srv/data-2024",
  });
  const contract = { enum: ["production"], uri: "file:///srv/data-2024/a", note: "key opensesame" };
  assert.deepEqual(secrets.redactData(contract), { ...contract, note: "key [redacted]" });
  assert.equal(secrets.redact("in production"), "in [redacted]");
});

Deno.test("a value too short to be a secret garbles no message", () => {
  assert.equal(knowing({ DEBUG: "1", "X-Auth": "true" }).redact("1 is true"), "1 is true");
});
