// deno-lint-ignore-file no-import-prefix
/** Starts an official reference server: `reference_server.ts <name> [its arguments]`. */
import { type AddressInfo, Server } from "node:net";
import process from "node:process";

const SERVERS: Record<string, () => Promise<unknown>> = {
  everything: () => import("npm:@modelcontextprotocol/server-everything@2026.8.31/dist/index.js"),
  filesystem: () => import("npm:@modelcontextprotocol/server-filesystem@2026.8.31/dist/index.js"),
  memory: () => import("npm:@modelcontextprotocol/server-memory@2026.8.31/dist/index.js"),
  "sequential-thinking": () =>
    import("npm:@modelcontextprotocol/server-sequential-thinking@2026.8.31/dist/index.js"),
};

// server-everything listens on every interface, and cannot say which port it was given.
const listen = Server.prototype.listen;
Server.prototype.listen = function (this: Server) {
  this.once("listening", () => console.log(`port=${(this.address() as AddressInfo).port};`));
  return listen.call(this, { host: "127.0.0.1", port: 0 });
};

const [name] = process.argv.splice(2, 1);
await SERVERS[name!]!();
