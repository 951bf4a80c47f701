import { parseExactJson } from "../common/exact_json.ts";
import { getOwn, isObject, type Json, type JsonObject } from "../common/json.ts";
import type { Binding, Delivery, Source } from "../engine/model/delivery.ts";
import { standInAt } from "../schema/sample/stand_in.ts";
import type { Compile } from "../schema/types.ts";
import { mapTexts, sourceOf, type Sources } from "./placeholders.ts";

/** One call to a tool, as a values file gives it. */
export interface GivenCall {
  /** With their placeholders, and without any secret. */
  args: JsonObject;
  answer?: Delivery["answer"];
}

/** A text in some arguments that is filled in as the suite runs. `into` leads to it from them. */
export interface LateValue extends Binding {
  text: string;
  /** The valid value that stands for it while cases are planned. */
  standIn: Json;
}

/** The late values in some arguments. Without a schema, each may be of any type. */
export function lateValuesIn(
  args: JsonObject,
  sources: Sources,
  typed?: { schema: Json | undefined; compile: Compile },
): LateValue[] {
  const late: LateValue[] = [];
  if (sources.size === 0) return late;
  mapTexts(args, (text, into) => {
    if (!sourceOf(text, sources)) return text;
    const { types, value } = typed
      ? standInAt(typed.schema, args, into, typed.compile)
      : { types: [], value: text };
    late.push({ into, text, standIn: value, from: sourceOf(text, sources, types)! });
    return text;
  });
  return late;
}

/** The arguments with something else in place of each late value. */
export function withLateValues(
  args: JsonObject,
  late: LateValue[],
  valueOf: (value: LateValue) => Json,
): JsonObject {
  if (late.length === 0) return args;
  const byPlace = new Map(late.map((it) => [JSON.stringify(it.into), it]));
  return mapTexts(args, (text, path) => {
    const found = byPlace.get(JSON.stringify(path));
    return found ? valueOf(found) : text;
  });
}

/** What a source will give, if it depends only on variables whose values are known by now. */
export function foreseen(source: Source, known: Record<string, string>): Json | undefined {
  if (source.kind === "variable") return getOwn(known, source.name);
  if (source.kind === "text") {
    const pieces = source.pieces.map((it) => typeof it === "string" ? it : foreseen(it, known));
    return pieces.includes(undefined) ? undefined : pieces.join("");
  }
  const text = source.kind === "converted" ? foreseen(source.from, known) : undefined;
  try {
    return typeof text === "string" ? parseExactJson(text) : text;
  } catch {
    return text;
  }
}

/** What a given call says when its tool asks back. */
export function answerFor({ answer }: Pick<GivenCall, "answer">, sources: Sources): Delivery {
  if (answer === undefined) return {};
  const late = isObject(answer) ? lateValuesIn(answer, sources) : [];
  if (late.length === 0) return { answer };
  return { answer, bindAnswer: late.map(({ into, from }) => ({ into, from })) };
}
