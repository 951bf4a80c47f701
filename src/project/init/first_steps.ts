import { RpcError } from "../../client/replies.ts";
import { asObject, type Json, type JsonObject } from "../../common/json.ts";
import { valueOf } from "../../engine/data/value.ts";
import { type Case, casesIn } from "../../engine/model/case.ts";
import { argumentsOf } from "../../plan/links/bindings.ts";
import { selectCases } from "../../runner/selection.ts";
import { typePattern } from "../../scenarios/snapshot.ts";
import type { Context } from "../context.ts";
import { suiteFor } from "../planning.ts";
import { withClient } from "../server/connection.ts";
import { runAgainst, type ServerUnderTest } from "../testing/server.ts";

const MOST_TRIED = 8;
const MOST_STEPS = 3;
const MOST_KEYS = 6;

/** The name of a field. Other keys, such as ids, addresses and PATH, are the server's data. */
const FIELD_NAME = /^[a-z][A-Za-z_]{0,30}$/;

/** Scenario steps that pass: simple calls to read-only tools, each with the shape of its answer. */
export async function firstSteps(context: Context, server: ServerUnderTest): Promise<JsonObject[]> {
  const calls = (await answeredCalls(context, server)).slice(0, MOST_STEPS);
  if (calls.length === 0) return [];
  return await withClient(context, server.dialer.target, async (client) => {
    const steps: JsonObject[] = [];
    for (const it of calls) {
      const [call, args] = [it.delivery.tool!.name, argumentsOf(it)];
      const params = { name: call, arguments: args };
      // A tool that answers only now and then makes a poor first step.
      const result = await client.request("tools/call", params, { mirrors: it.delivery.mirrors })
        .catch((error) => error instanceof RpcError ? undefined : Promise.reject(error));
      if (!result || result.isError === true) continue;
      steps.push({
        call,
        args: Object.keys(args).length > 0 ? args : undefined,
        expect: shapeOf(valueOf(result)),
      });
    }
    return steps;
  });
}

/** The suite's own judges say which of the simplest calls get a real and correct answer. */
async function answeredCalls(context: Context, server: ServerUnderTest): Promise<Case[]> {
  // A step holds its arguments, so none of them may be the server's data.
  const settings = { ...context.settings, "no-real-data": true };
  const suite = await suiteFor(
    { ...context, settings },
    server.contract,
    server.reach,
    server.origin,
  );
  const candidates = casesIn(suite.folders).filter(standsAlone)
    .sort((a, b) => Object.keys(argumentsOf(a)).length - Object.keys(argumentsOf(b)).length)
    .slice(0, MOST_TRIED);
  if (candidates.length === 0) return [];
  const { results } = await runAgainst(
    context,
    server,
    selectCases(suite, candidates.map(({ name }) => name)),
  );
  context.signal.throwIfAborted();
  const passed = results.filter(({ answered, verdict }) => answered && verdict !== "fail");
  return candidates.filter(({ name }) => passed.some((it) => it.case.name === name));
}

/** Whether a case is the simplest call to a read-only tool, and reads the same as a step. */
function standsAlone({ expect, delivery, body }: Case): boolean {
  return expect.kind === "success" && expect.control === true && !delivery.skip &&
    !delivery.bind?.length && delivery.tool?.permit === "read-only" &&
    !JSON.stringify(body).includes("{{");
}

/** A pattern of types alone: it stays true as the data changes, and holds none of it. */
function shapeOf(value: Json): JsonObject {
  const fields = Object.entries(typePattern(value).$type === "object" ? asObject(value) : {})
    .filter(([key, member]) => FIELD_NAME.test(key) && member !== null).slice(0, MOST_KEYS);
  if (fields.length === 0) return typePattern(value);
  return Object.fromEntries(fields.map(([key, member]) => [key, typePattern(member!)]));
}
