import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";

const TYPES: Record<string, string> = { js: "text/javascript", ts: "text/typescript" };

/**
 * A stand-in for JSR on loopback, which takes one upload from `deno publish` and serves it. It
 * makes none of the checks that the real registry makes.
 */
export function registry(folder: string) {
  const served = new Map<string, BodyInit>();

  async function take(request: Request, scope: string, name: string, version: string) {
    Deno.mkdirSync(folder);
    Deno.writeFileSync(`${folder}.tgz`, await request.bytes());
    new Deno.Command("tar", { args: ["xzf", `${folder}.tgz`], cwd: folder }).outputSync();
    const root = `/@${scope}/${name}`;
    const manifest = Object.fromEntries(
      readdirSync(folder).map((file) => {
        const bytes = Deno.readFileSync(join(folder, file));
        served.set(`${root}/${version}/${file}`, bytes);
        const checksum = `sha256-${createHash("sha256").update(bytes).digest("hex")}`;
        return [`/${file}`, { size: bytes.length, checksum }];
      }),
    );
    const { exports } = JSON.parse(Deno.readTextFileSync(join(folder, "deno.json")));
    const meta = { manifest, exports: { ".": exports } };
    served.set(`${root}/${version}_meta.json`, JSON.stringify(meta));
    served.set(`${root}/meta.json`, JSON.stringify({ versions: { [version]: {} } }));
    return Response.json({ id: "upload", status: "success", error: null });
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const path = new URL(request.url).pathname;
    const [, scope, name, version] =
      /^\/api\/scopes\/(\w+)\/packages\/(\w+)(?:\/versions\/(.+))?$/.exec(path) ?? [];
    if (request.method === "POST") return take(request, scope!, name!, version!);
    if (name && !version) return Response.json({});
    if (!served.has(path)) return Response.json({ code: "notFound", message: "" }, { status: 404 });
    const type = TYPES[path.split(".").at(-1)!] ?? "application/json";
    return new Response(served.get(path), { headers: { "Content-Type": type } });
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}/`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}
