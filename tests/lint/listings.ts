import { snapshotFrom } from "../../src/client/snapshot_shape.ts";
import { lint } from "../../src/lint/lint.ts";

/** A tool that every host takes, with these properties and more at the root of its input. */
export function tool(properties = {}, root = {}, more = {}) {
  const inputSchema = { type: "object", properties, ...root };
  return { name: "get_item", description: "Gets an item.", inputSchema, ...more };
}

/** A tool that every host takes but for what is given. */
export const toolWith = (more) => tool({}, {}, more);

/** The content of a snapshot file. */
export function contract(tools, more = {}) {
  return { protocol_version: "2025-11-25", server_info: { name: "shop" }, tools, ...more };
}

/** The lint of some tools. */
export function lintOf(tools, { hosts, strict, ...more } = {}) {
  const stored = JSON.parse(JSON.stringify(contract(tools, more)));
  return lint(snapshotFrom(stored, "test"), { hosts, strict });
}

/** Each finding as "level rule place: host=effect …". */
export function found(...given) {
  return lintOf(...given).findings.map(({ level, rule, place, hosts }) =>
    `${level} ${rule} ${place}:` + Object.entries(hosts).map((it) => ` ${it.join("=")}`).join("")
  );
}
