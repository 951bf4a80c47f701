import type { Json, JsonObject } from "../../common/json.ts";
import type { Path } from "../../engine/model/delivery.ts";
import { valueAt } from "../../engine/model/path.ts";
import { allowedTypes } from "../read/alternatives.ts";
import { readSchema } from "../read/document.ts";
import type { Compile } from "../types.ts";
import { type Field, partOf } from "./fields.ts";
import { Safety } from "./safety.ts";
import { literal } from "./sample.ts";
import { Sampler } from "./sampler.ts";

/** What a schema says of a value that is known only as the suite runs. */
export interface StandIn {
  /** The types that its place allows. None means any. */
  types: string[];
  /** A valid value to plan with: the text that is there, if that will do. */
  value: Json;
}

/** The stand-in for the text at a place in the given arguments. */
export function standInAt(
  schema: Json | undefined,
  given: JsonObject,
  path: Path,
  compile: Compile,
): StandIn {
  let field: Field = { schema: readSchema(schema), name: "" };
  for (const [depth, step] of path.entries()) {
    field = partOf(field, valueAt(given, path.slice(0, depth)) as JsonObject, String(step));
  }
  const text = literal(valueAt(given, path)!, false);
  const sampler = new Sampler(compile, new Safety(false, ""));
  const sample = sampler.task(() =>
    sampler.accepts(field.schema, text) ? text : sampler.first(field.schema, field.name)
  );
  return { types: allowedTypes(field.schema) ?? [], value: (sample ?? text).value };
}
