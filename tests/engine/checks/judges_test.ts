import assert from "node:assert/strict";
import { readAnswer } from "../../../src/engine/checks/answer.ts";
import { readCall } from "../../../src/engine/checks/call_outcome.ts";
import { judgeCoverage } from "../../../src/engine/checks/coverage.ts";
import { judgeInvalidCall, judgeUnknownCall } from "../../../src/engine/checks/invalid_calls.ts";
import { judgeVersion } from "../../../src/engine/checks/lifecycle.ts";
import { judgeListing } from "../../../src/engine/checks/listing.ts";
import { judgeRule } from "../../../src/engine/checks/rules.ts";
import { judgeUndeclared } from "../../../src/engine/checks/undeclared.ts";
import { judgeValidCall } from "../../../src/engine/checks/valid_calls.ts";
import { accessTo } from "../../../src/engine/model/access.ts";
import { fail } from "../../../src/engine/model/finding.ts";
import { Repeats } from "../../../src/engine/run/repeats.ts";
import { LISTINGS, Pager } from "../../../src/protocol/listings.ts";
import { factsOf, faults, roundOf, says } from "../trials.ts";

const subject = { kind: "tool", name: "get_order" };
const error = (code, message) => ({ error: { code, message } });
const { era } = factsOf();
const outcomeOf = (reply) => reply && readCall(subject, { rounds: [roundOf(reply)] }, era);

Deno.test("an envelope is judged member by member, and a crash only as that", () => {
  for (
    const [round, expected] of [
      [roundOf({ result: {} }), []],
      [roundOf({ result: {}, id: "1" }), ["fail rpc.id"]],
      [roundOf({ result: {}, jsonrpc: "1.0" }), ["fail rpc.version"]],
      [roundOf({ result: {}, ...error(1, "x") }), ["fail rpc.outcome"]],
      [roundOf(error("1", "x")), ["fail rpc.error-shape"]],
      [roundOf({ jsonrpc: 2 }, { status: 500 }), ["fail http.status"]],
      [roundOf(undefined), ["fail rpc.response"]],
    ]
  ) assert.deepEqual(faults(readAnswer(round, era).findings), expected);
});

Deno.test("a rejection counts only with evidence, and judging it changes no fact", () => {
  const expect = { kind: "rejection", subject, rule: "maximum", path: ["limit"] };
  for (
    const [reply, control, expected] of [
      [says("limit is too high", true), undefined, []],
      [error(-32602, "Bad"), undefined, []],
      [says("Bad", true), says("ok"), []],
      [says("Bad", true), undefined, ["skipped call.rejected"]],
      [says("Bad", true), says("Bad", true), ["fail call.repeatable"]],
      [error(-32603, "limit is too high"), undefined, ["warning call.rejection-code"]],
      [says("Error: limit is too high"), undefined, ["warning result.is-error"]],
      [says("ok"), undefined, ["fail call.rejected"]],
    ]
  ) {
    const facts = factsOf();
    facts.about(subject).control = "accepted";
    const trial = { expect, delivery: {}, bound: [], transcript: { rounds: [roundOf(reply)] } };
    const evidence = { outcome: outcomeOf(reply), control: outcomeOf(control) };
    assert.deepEqual(faults(judgeInvalidCall(trial, facts, evidence)), expected);
    assert.equal(facts.about(subject).control, "accepted");
  }
});

Deno.test("a refused valid call is blamed by what is known of its control", () => {
  for (
    const [more, control, expected] of [
      [{ control: true, invented: true }, undefined, "fail call.needs-values"],
      [{ control: true }, undefined, "fail call.accepted"],
      [{ edge: true }, "accepted", "fail call.accepted"],
      [{ edge: true }, "refused", "skipped call.accepted"],
      [{ lacks: ["folder"] }, "accepted", "fail call.optional"],
    ]
  ) {
    const facts = factsOf();
    facts.about(subject).control = control;
    const evidence = { outcome: outcomeOf(says("No", true)) };
    assert.deepEqual(faults(judgeValidCall({ expect: { subject, ...more } }, facts, evidence)), [
      expected,
    ]);
  }
});

Deno.test("the refusal of an unknown tool must be about its name", () => {
  const judged = (reply, control) =>
    faults(
      judgeUnknownCall({ expect: { subject } }, factsOf(), {
        outcome: outcomeOf(reply),
        control: outcomeOf(control),
      }),
    );
  assert.deepEqual(judged(says("Unknown tool", true)), []);
  assert.deepEqual(judged(says("Down", true), says("ok")), []);
  assert.deepEqual(judged(says("Down", true), says("Down", true)), ["skipped call.unknown"]);
  assert.deepEqual(judged(says("ok")), ["fail call.unknown"]);
});

Deno.test("a rule is held to its status and its code", () => {
  const judged = (check, members, status) =>
    faults(judgeRule({ check }, roundOf(members, { status }), factsOf("2026-07-28")));
  assert.deepEqual(judged("header.name", error(-32020, "x"), 400), []);
  assert.deepEqual(judged("header.name", undefined, 400), []);
  assert.deepEqual(judged("header.name", error(-32600, "x"), 400), ["fail header.name"]);
  assert.deepEqual(judged("http.origin", { result: {} }, 200), ["warning http.origin"]);
});

Deno.test("a version that does not exist must not be echoed", () => {
  const greeting = (protocolVersion) =>
    roundOf({
      result: { protocolVersion, capabilities: {}, serverInfo: { name: "s", version: "1" } },
    });
  const expect = { version: "1999-01-01", spoken: "never" };
  assert.deepEqual(faults(judgeVersion(expect, greeting("2025-11-25"), factsOf())), []);
  assert.deepEqual(faults(judgeVersion(expect, greeting("1999-01-01"), factsOf())), [
    "fail version.unknown",
  ]);
});

Deno.test("a listing is judged over its pages, and against what the server declares", () => {
  const page = roundOf({ result: { prompts: [{ name: "a" }, { name: "a" }] } });
  const pager = new Pager(LISTINGS.prompts, true);
  pager.add(page.got.messages[0].result);
  const expect = { entries: [{ name: "a" }, { name: "b" }], drift: "schema" };
  assert.deepEqual(faults(judgeListing(expect, era, { pager, pages: [page] })), [
    "fail listing.unique",
    "fail drift.prompts",
  ]);
  assert.equal(judgeUndeclared(page, factsOf(), {}).verdict, "fail");
  assert.equal(judgeUndeclared(page, factsOf(), { prompts: {} }).verdict, "pass");
});

Deno.test("a run needs one real answer, unless it has failed already or ran no tool", () => {
  const verdicts = [["answered"], ["selected"], ["selected", true], ["none"]]
    .map(([toolCoverage, failed]) => judgeCoverage({ toolCoverage, failed }).verdict);
  assert.deepEqual(verdicts, ["pass", "fail", "skipped", "skipped"]);
});

Deno.test("a repeated failure is folded within its subject, and not across tools", () => {
  const repeats = new Repeats();
  const verdicts = ["a", "a", "b"].map((name) =>
    repeats.fold(fail("result.shape", "bad"), { subject: { kind: "tool", name } }, false).verdict
  );
  assert.deepEqual(verdicts, ["fail", "skipped", "fail"]);
});

Deno.test("without leave, a tool is called only while its contract and its listing say that it reads", () => {
  for (const permit of ["read-only", "allowWrites"]) {
    for (const now of ["reads", "writes", "invalid", undefined]) {
      for (const whole of [true, false]) {
        const listed = { byName: new Map(now && [["t", now]]), whole };
        const access = accessTo({ name: "t", permit }, false, listed);
        assert.notEqual(access, "writes");
        assert.equal(access === "reads", permit === "read-only" && (now ? now === "reads" : whole));
      }
    }
  }
});

Deno.test("a runtime's own error is a crash, whoever chose the value", () => {
  for (
    const [words, expected] of [
      ["TypeError: Cannot read properties of undefined (reading 'id')", "call.accepted"],
      ["Error executing tool t: 'NoneType' object has no attribute 'get'", "call.accepted"],
      ["ReferenceError: db is not defined", "call.accepted"],
      ["ReferenceError: example is not defined", "call.needs-values"],
      ["KeyError: 'rows'", "call.accepted"],
      ["KeyError: 'no such user'", "call.needs-values"],
      ["TypeError: Invalid URL", "call.needs-values"],
      ["Division by zero is not allowed", "call.needs-values"],
    ]
  ) {
    const trial = { expect: { subject, control: true, invented: true } };
    const findings = judgeValidCall(trial, factsOf(), { outcome: outcomeOf(says(words, true)) });
    assert.deepEqual(faults(findings), [`fail ${expected}`], words);
  }
});
