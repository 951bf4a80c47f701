import assert from "node:assert/strict";
import { causesOf, examplesOf, extentOf, wantingValues } from "../../src/report/causes.ts";
import { coverageLine, coverageOf, coverageProblems } from "../../src/report/coverage.ts";
import { htmlReport } from "../../src/report/html/page.ts";
import { jsonReport } from "../../src/report/json.ts";
import { junitReport } from "../../src/report/junit.ts";
import { markdownReport } from "../../src/report/summary.ts";
import { printReport } from "../../src/cli/output/results.ts";
import { call, failure, reportOf } from "./results.ts";

const crash = (server) => failure("call.accepted", "a valid call is refused", { server });
const skipped = (reason) => ({
  check: "call.accepted",
  verdict: "skipped",
  reason,
  message: "why",
});

function printed(report) {
  const lines = [];
  printReport(
    { note() {}, print: (text) => lines.push(text), paint: (_style, text) => text },
    report,
  );
  return lines.join("\n");
}

Deno.test("failures that differ only in names and numbers have one cause, and others do not", () => {
  const causes = causesOf([
    call("get_note", crash("out of memory")),
    call("list_notes", crash("list_notes: pool 'a1' is empty after 30 ms")),
    call("list_users", crash("list_users: pool 'main' is empty after 412 ms")),
    call("list_users", crash("list_users: pool 'main' is empty after 7 ms")),
  ], "fail");
  assert.deepEqual(causes.map(extentOf), ["3 times, in 2 tools", ""]);
  const tools = examplesOf(causes[0], 2).map(({ result }) => result.case.delivery.tool.name);
  assert.deepEqual(tools, ["list_notes", "list_users"]);
});

Deno.test("a thousand tools give a short report, whether they share a cause or not", () => {
  const word = (number) => String(number).replace(/\d/g, (digit) => "klmnopqrst"[digit]);
  for (const words of [() => "database down", (index) => `no ${word(index)} here`]) {
    const results = Array.from(
      { length: 5000 },
      (_, index) => call(`tool_${index % 1000}`, crash(words(index))),
    );
    const report = reportOf(results);
    const counted = causesOf(results, "fail").flatMap(({ occurrences }) => occurrences);
    assert.equal(counted.length, 5000);
    assert.ok(printed(report).split("\n").length < 80);
    assert.ok([...htmlReport([report])].join("").length < 300_000);
    assert.ok([...markdownReport([report])].join("").length < 10_000);
    assert.equal([...junitReport([report])].join("").match(/<failure /g).length, 5000);
    assert.equal(JSON.parse([...jsonReport([report])].join("")).cases.length, 5000);
  }
});

Deno.test("what needs values is one block, with each tool once and the next command", () => {
  const wants = (tool) =>
    call(tool, failure("call.needs-values", "long", { server: "No such id" }));
  const results = [
    call("edit", skipped("needs-values")),
    wants("get"),
    wants("get"),
    wants("read"),
  ];
  assert.deepEqual([causesOf(results, "fail"), wantingValues(results).length], [[], 3]);
  assert.match(
    printed(reportOf(results)),
    /^✗ Needs values .*\n +✗ tool get +No such id\n +✗ tool read +No such id\n +– tool edit +why\n.*\n +\$ next\n\n/,
  );
});

Deno.test("every report leads with the tools that gave a real answer", () => {
  const results = [
    { ...call("a"), answered: true },
    call("a", crash("at the edge")),
    call("passes_without_an_answer"),
    call("c", crash("down")),
    call("d", skipped("switched-off")),
    call("e", failure("call.needs-values", "long")),
  ];
  const line = "1 of 5 tools answered; 1 failed, 1 needs values, 1 switched off, 1 not tested";
  const report = reportOf(results);
  assert.equal(coverageLine(report.tools), line);
  assert.ok(printed(report).includes(`\n${line}\n2 passed`));
  for (const format of [htmlReport, junitReport, markdownReport]) {
    const text = [...format([report])].join("");
    assert.ok(text.includes(line) && text.indexOf(line) < text.indexOf("at the edge"), format.name);
  }
  const { coverage, tools } = JSON.parse([...jsonReport([report])].join(""));
  assert.deepEqual([coverage, tools[3]], [{ tools: 5, answered: 1 }, {
    name: "d",
    state: "switched-off",
  }]);
});

Deno.test("the coverage gate does not round up, and a server without tools does not meet it", () => {
  const tools = coverageOf(
    ["a", "b", "c"],
    ["a", "b"].map((it) => ({ ...call(it), answered: true })),
  );
  assert.deepEqual([coverageProblems(tools, 66.6), coverageProblems([])], [[], []]);
  assert.match(coverageProblems(tools, 66.7)[0], /^66.6% .* 66.7%/);
  assert.equal(coverageProblems([], 1).length, 1);
});

Deno.test("a failure shows its request, its refusal and where its values came from", () => {
  const report = reportOf([{
    ...call("get", failure("call.accepted", "refused")),
    sent: { request: '{"id":7}', reply: "No luck" },
    origins: [{ argument: "id", origin: "list_notes" }],
  }]);
  const [html, ...others] = [htmlReport, junitReport, markdownReport].map((it) =>
    [...it([report])].join("")
  );
  assert.match(html, /<dt>request<dd>\{&quot;id&quot;:7}<dt>reply<dd>No luck/);
  for (const text of [html, ...others, printed(report)]) assert.match(text, /id: list_notes/);
});

Deno.test("a finding about behaviour shows the call that proves it, and not the case's first", () => {
  const report = reportOf([{
    ...call("get", failure("data.same-record", "another record", { actual: "get 8 gave 7" })),
    sent: { request: "get 7", reply: "a success" },
  }]);
  const html = [...htmlReport([report])].join("");
  assert.match(html, /<dt>actual<dd>get 8 gave 7/);
  assert.doesNotMatch(html, /<dt>(request|reply)/);
});
