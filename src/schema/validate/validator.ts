import { format, type Schema as LibrarySchema, validate } from "@cfworker/json-schema";
import { type Json, setOwn } from "../../common/json.ts";
import { Allowance, LONGEST_UNIQUE_LIST, takeSteps } from "../../common/allowance.ts";
import type { Pattern } from "../pattern/pattern.ts";
import { readSchema } from "../read/document.ts";
import { conjunctsOf, isNothing, Schema, typeOf } from "../read/schema.ts";
import type { Compile } from "../types.ts";
import { violationsIn, wrongType } from "./violations.ts";

const SINGLE_KEYWORDS = [
  "additionalProperties",
  "contains",
  "else",
  "if",
  "items",
  "not",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
] as const;

const TYPE_AND_ANNOTATIONS = new Set(["type", "description", "format", "default", "examples"]);
const NO_LOOKUP = {};
const translations = new WeakMap<Schema, LibrarySchema>();

// The state of the one validation under way. The library has no hook to hand it through.
let allowance = new Allowance(null);
let metForeignPattern = false;

/**
 * Prepares a schema for judging. Each judgement takes bounded time: it throws when it reaches a
 * broken reference or would take too long, so a flaw matters only to the values that meet it.
 */
export const compile: Compile = (source) => {
  const schema = source instanceof Schema ? source : readSchema(source);
  if (schema.broken) throw new Error(schema.broken);
  return (value: Json) => {
    // Most questions about a sample are settled by its type, at a fraction of the library's cost.
    if (schema.type?.length) {
      const type = typeOf(value);
      const fits = schema.type.includes(type) ||
        type === "integer" && schema.type.includes("number");
      if (!fits) return [wrongType([], schema.type, type === "integer" ? "number" : type)];
    }
    if (assertsOnlyType(schema)) return [];
    allowance = new Allowance(value);
    metForeignPattern = false;
    const { errors } = validate(value, translate(schema), "2020-12", NO_LOOKUP);
    if (errors.length === 0) return [];
    // Taking a pattern as matched is lenient, except where a match counts against the value.
    if (metForeignPattern && errors.some(({ keyword }) => /^(?:not|oneOf|if)$/.test(keyword))) {
      throw new Error("it has a pattern that is not JavaScript");
    }
    return violationsIn(errors);
  };
};

function assertsOnlyType(schema: Schema): boolean {
  for (const keyword in schema) if (!TYPE_AND_ANNOTATIONS.has(keyword)) return false;
  return !isNothing(schema);
}

/** The schema as the library takes it. The library only reads it, and resolves nothing itself. */
function translate(schema: Schema): LibrarySchema {
  let translated = translations.get(schema);
  if (!translated) translations.set(schema, translated = translateKeywords(schema));
  return translated;
}

function translateKeywords(schema: Schema): LibrarySchema {
  if (schema.broken) return refusal(schema.broken);
  const result: Record<string, unknown> = { ...schema };
  const extra: LibrarySchema[] = [];
  // The library runs a pattern unguarded, but calls a format as a function. Real formats assert nothing.
  if (schema.format) result.format = undefined;
  if (schema.hasForeignPattern) result.format = formatOf("foreign", () => metForeignPattern = true);
  if (schema.pattern) {
    result.pattern = undefined;
    result.format = formatOf(`/${schema.pattern.source}/`, schema.pattern.test);
  }
  if (schema.uniqueItems) {
    result.uniqueItems = undefined;
    extra.push({ if: { maxItems: LONGEST_UNIQUE_LIST }, then: { uniqueItems: true } });
  }
  for (const keyword of SINGLE_KEYWORDS) {
    if (schema[keyword]) result[keyword] = translate(schema[keyword]);
  }
  if (schema.anyOf) result.anyOf = schema.anyOf.map(translate);
  if (schema.oneOf) result.oneOf = schema.oneOf.map(translate);
  if (schema.prefixItems) result.prefixItems = schema.prefixItems.map(translate);
  if (schema.properties) result.properties = translateMap(schema.properties);
  if (schema.dependentSchemas) result.dependentSchemas = translateMap(schema.dependentSchemas);
  if (schema.patternProperties) {
    const entries = [...schema.patternProperties];
    for (const [pattern] of entries) extra.push(guardNames(pattern));
    result.patternProperties = translateMap(
      entries.map(([pattern, matching]) => [unicodeSource(pattern), matching]),
    );
  }
  if (schema.ref || schema.allOf || extra.length > 0) {
    // A getter lets references form cycles, and counts each time that one is followed.
    let all: LibrarySchema[] | undefined;
    Object.defineProperty(result, "allOf", {
      get(): LibrarySchema[] {
        allowance.spend();
        all ??= [...conjunctsOf(schema).map(translate), ...extra];
        takeSteps(all.length - 1);
        return all;
      },
    });
  }
  return result;
}

function translateMap(schemas: Iterable<[string, Schema]>): Record<string, LibrarySchema> {
  const result = {};
  for (const [name, schema] of schemas) setOwn(result, name, translate(schema));
  return result;
}

function refusal(reason: string): LibrarySchema {
  return {
    get allOf(): never {
      throw new Error(reason);
    },
  };
}

function formatOf(name: string, test: (text: string) => boolean): string {
  format[name] ??= test;
  return name;
}

/** Stops the library before it runs one of `patternProperties` on a name that is too long for it. */
function guardNames(pattern: Pattern): LibrarySchema {
  const otherwise = refusal("a pattern is too costly to match");
  return { propertyNames: { if: { maxLength: pattern.safeLength }, else: otherwise } };
}

/** The library always sets the `u` flag, which forbids needless escapes and `[\w-.]`. */
function unicodeSource({ source, unicode }: Pattern): string {
  if (unicode) return source;
  return source.replace(/(\\[dsw])-|\\([ -~])/gi, (whole, set?: string, escaped?: string) => {
    if (set) return `${set}\\x2d`;
    return /[a-z\d]/i.test(escaped!) ? whole : `\\x${escaped!.charCodeAt(0).toString(16)}`;
  });
}
