import assert from "node:assert/strict";
import { recordServer, toolOf } from "../support/record_server/server.ts";

export const LIFE = `name: Life
steps:
  - call: make
    args: { title: "Printer {{$unique}}", owner: "{{tenant}}" }
    save: { id: $.id, title: $args.title, big: $.big, code: { $matches: 'C-(\\d+)' } }
  - call: close
    args: { id: "{{id}}", label: "{{id}}", code: "{{code}}", big: "{{big}}" }
  - call: get
    args: { id: "{{id}}" }
    expect: { status: closed, title: "{{title}}", owner: acme, big: 9007199254740993 }
    retry: { times: 2, every: 5ms }
  - call: get
    args: { id: nope }
    error: { $contains: Invalid }
  - prompt: triage
    args: { ticket_id: nope }
    error: { code: -32602 }
cleanup:
  - call: drop
    args: { id: "{{id}}" }
`;

/** Notes whose `close` takes effect only at the second look. `faults` can be changed as it runs. */
export function notes(era = "modern", whileMaking = () => {}) {
  const [rows, faults] = [new Map(), new Set()];
  let serial = 0;
  const tool = (name, properties, run) =>
    toolOf({ name, inputSchema: { type: "object", properties } }, run);
  const [id, text] = [{ type: "integer" }, { type: "string" }];
  const shown = (row) =>
    JSON.stringify(row).replace(/}$/, ',"big":9007199254740993,"code":"C-42"}');
  const server = recordServer({
    style: "structured",
    era,
    prepare(catalog) {
      catalog.tools = [
        tool("make", { title: text, owner: text }, (args) => {
          if (faults.has("full") || faults.has("once") && serial > 0) throw new Error("No room");
          if (faults.has("no-id")) return { id: null };
          whileMaking();
          return shown(rows.set(++serial, { id: serial, status: "open", ...args }).get(serial));
        }),
        tool("close", { id, label: text, code: id, big: id }, ({ id }) => {
          rows.get(id).next = faults.has("noupdate") ? "open" : "closed";
          return "Closed";
        }),
        tool("get", { id }, ({ id }) => {
          if (faults.has("slow")) stall(60);
          const { next, ...row } = rows.get(id);
          rows.set(id, { ...row, status: next ?? row.status });
          return shown(row);
        }),
        tool("login", {}, () => ({ token: "Zx81kQ0pLm44Rt7Yw2" })),
        tool("whoami", { bearer: text }, ({ bearer }) => assert.fail(`${bearer} has expired`)),
        tool("drop", { id }, ({ id }) => rows.delete(id) ? "Dropped" : assert.fail("Not found")),
      ];
    },
  });
  return { ...server, rows, faults, called: () => server.calls.splice(0).map((it) => it.name) };
}

export const flagsFor = (
  server,
  file,
) => ["--url", server.url, "--scenarios", file, "--env-var", "tenant=acme"];

/** Holds up a tool, which has no other way to wait. */
export const stall = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
