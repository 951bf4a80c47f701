import { asObject, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { messageOf } from "../../common/failure.ts";
import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import { since } from "../../protocol/versions.ts";
import type { CheckId } from "../model/catalog.ts";
import { fail, type Finding, pass, skip } from "../model/finding.ts";
import { CACHE_HINTS, resultShape } from "./result_shapes.ts";
import type { Facts } from "../model/facts.ts";
import { kindAndSize } from "../wording/describe.ts";
import type { Mismatch } from "./shape.ts";

const CACHEABLE = /\/list$|^resources\/read$|^server\/discover$/;
const HOLDS_DATA = /\/(?:call|read|get|complete)$/;
/** The members of such a result that the protocol fills, not the data. */
const LABEL = /\.(?:type|role|mimeType|audience\S*)$/;
const INPUT_METHODS = ["elicitation/create", "sampling/createMessage", "roots/list"];

/** Judges a final result against the shape that its method has in a revision. */
export function judgeResult(method: string, result: JsonObject, era: Era): Finding[] {
  const mismatch = resultShape(era.version, method)(result);
  const findings = [
    mismatch ? mismatched("result.shape", mismatch, HOLDS_DATA.test(method)) : pass("result.shape"),
  ];
  if (!era.typesResults) return findings;

  if (result.resultType !== "complete") {
    const details = { expected: '"complete"', actual: show(result.resultType) };
    findings.push(fail("result.type", "the result has the wrong resultType", details));
  }
  const cacheMismatch = CACHEABLE.test(method) && CACHE_HINTS(result);
  if (cacheMismatch) findings.push(mismatched("result.cache", cacheMismatch));
  return findings;
}

/** Judges the result of a successful tool call against the tool's output schema. */
export function judgeStructured(result: JsonObject, schema: Json, facts: Facts): Finding[] {
  const content = result.structuredContent;
  if (content === undefined) {
    // Before this revision a result had no place for it.
    if (!since(facts.era.version, "2025-06-18")) return [];
    return [fail("result.structured", "the tool has an outputSchema, but no structuredContent")];
  }
  try {
    const problem = facts.validate(schema, content);
    if (problem === undefined) return [pass("result.output-schema")];
    const details = { expected: problem, actual: kindAndSize(content) };
    return [fail("result.output-schema", "structuredContent breaks outputSchema", details)];
  } catch (error) {
    const message = `the outputSchema cannot be checked: ${messageOf(error)}`;
    return [skip("result.output-schema", "proves-nothing", message)];
  }
}

/** Judges a result that asks for input. A well-formed one leaves the call unproved. */
export function judgeInputRequired({ inputRequests, requestState }: JsonObject): Finding {
  const asksKnownThings = isObject(inputRequests) && Object.values(inputRequests)
    .every((request) => INPUT_METHODS.includes(asObject(request).method as string));
  const wellFormed = (inputRequests !== undefined || requestState !== undefined) &&
    (inputRequests === undefined || asksKnownThings) &&
    (requestState === undefined || typeof requestState === "string");
  if (wellFormed) {
    return skip("result.input-required", "needs-input", "the server needs more input to answer");
  }
  return fail("result.input-required", "the input_required result is malformed", {
    expected: "inputRequests for elicitation, sampling or roots, or a string requestState",
    actual: show({ inputRequests, requestState }),
  });
}

function mismatched(
  check: CheckId,
  { path, expected, actual }: Mismatch,
  holdsData = false,
): Finding {
  const state = actual === undefined ? "is missing" : "is malformed";
  const shown = holdsData && !LABEL.test(path) ? kindAndSize(actual) : show(actual);
  return fail(check, `result${path} ${state}`, { expected, actual: shown });
}
