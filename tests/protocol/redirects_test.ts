import assert from "node:assert/strict";
import { resolveInOrigin } from "../../src/protocol/redirects.ts";

Deno.test("a location resolves as the URL standard has it, or is found to lead elsewhere", () => {
  const starts = ["", "/", "//a.example", "//A.example:80", "//a.example:81", "//b.example"];
  starts.push("http://a.example", "https://a.example", "//a.example@b.example", "/\\b.example");
  starts.push("/\t/b.example", "//u:p@a.example", "ftp://a.example");
  for (const from of ["http://a.example/x/mcp?k=1", "http://a.example/"]) {
    for (const start of starts) {
      for (const rest of ["", "/y/", "/../y", "/./y/..", "?q=1", "/y?q=/../#f"]) {
        for (const location of [start + rest, start + (start ? rest : rest.replace(/^\//, ""))]) {
          const right = URL.parse(location, from);
          const url = right?.origin === "http://a.example"
            ? right.origin + right.pathname + right.search
            : undefined;
          assert.equal(resolveInOrigin(location, from).url, url, location);
        }
      }
    }
  }
  assert.equal(resolveInOrigin("/{{key}}", "http://a.example").url, "http://a.example/%7B%7Bkey}}");
});
