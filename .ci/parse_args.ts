// deno-lint-ignore-file no-import-prefix
import type { Plugin } from "npm:rolldown@1.6.0";
import { fileOf } from "./library_file.ts";

/** `parseArgs` as the Node project publishes it on its own. */
export const PARSE_ARGS = "npm:@pkgjs/parseargs@0.11.0";

/** The package copies every built-in function as it loads. This looks up only those it uses. */
const PRIMORDIALS = `module.exports = new Proxy({}, {
  get(_, name) {
    const [, type, onPrototype, member, spreads] = /^(.[a-z]+)(Prototype)?(.+?)(Apply)?$/.exec(name);
    const owner = onPrototype ? globalThis[type].prototype : globalThis[type];
    const found = owner[member[0].toLowerCase() + member.slice(1)];
    return onPrototype ? (spreads ? found.apply : found.call).bind(found) : found;
  },
});`;

/** Bundles `parseArgs`, since node:util would load the core of Deno's Node layer at each start. */
export const parseArgsAlone: Plugin = {
  name: "parseArgs alone",
  resolveId: (id) => id === "node:util" ? fileOf(PARSE_ARGS) : null,
  load: (id) => /parseargs.*[/\\]primordials\.js$/.test(id) ? PRIMORDIALS : null,
};
