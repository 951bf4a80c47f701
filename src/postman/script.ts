import type { Expectation } from "../engine/model/expectation.ts";
import { digest } from "../common/digest.ts";
import { type ScriptSettings, withoutVariables } from "./names.ts";
import { exactNumber, isLargeInteger } from "../common/exact_json.ts";

/**
 * The collection's one pre-request script. The library is built once in a run, and kept. It stands
 * in strings, since the sandbox would parse code again for every request, even code that it skips.
 */
export function collectionScript(settings: ScriptSettings, library: string): string {
  // Two collections in one sandbox must not share a library that differs between them.
  const build = digest(`${library.length} ${JSON.stringify(settings)}`).slice(0, 12);
  return `// Written by mcp2postman. Generate the collection again instead of editing this.
// Before each request it guards tools that may write, opens the session and derives the headers.
// Each request's own test script then hands its expectation to mcp2postman.check.
// The chunks below are minified from src/engine and src/postman/sandbox of mcp2postman.
if (typeof mcp2postman === "undefined" || mcp2postman.build !== "${build}") {
  mcp2postman = { build: "${build}" };
  const loaded = {};
  for (const [name, code] of [
${library}
  ]) {
    const chunk = eval("(function (exports, require, library, load) {" + code + "\\n})");
    chunk(loaded[name] = {}, (other) => loaded[other], mcp2postman, require);
  }
}
mcp2postman.prepare(pm, ${literal(settings)}, setTimeout);`;
}

/** A request's test script: one line that hands its expectation over. */
export function testScript(expect: Expectation): string {
  return `mcp2postman.check(pm, ${
    expect.kind === "step" ? withExactIntegers(literal(expect)) : literal(expect)
  }, setTimeout);`;
}

/** JSON as JavaScript that means the same. The two differ only in `__proto__` and line ends. */
function literal(value: object): string {
  return withoutVariables(JSON.stringify(value)).replace(
    /([{,])"__proto__":|[\u2028\u2029]/g,
    (match, before?: string) =>
      before ? `${before}["__proto__"]:` : `\\u${match.charCodeAt(0).toString(16)}`,
  );
}

/** JavaScript would round a large integer, so it is written as `exactNumber` keeps one. */
function withExactIntegers(code: string): string {
  return code.replace(
    /"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g,
    (token) =>
      token[0] !== '"' && isLargeInteger(exactNumber(token))
        ? `Object.freeze({"rawJSON":"${token}"})`
        : token,
  );
}
