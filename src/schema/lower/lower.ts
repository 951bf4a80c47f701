import { type Json, type JsonObject, setOwn } from "../../common/json.ts";
import { LONGEST_UNIQUE_LIST } from "../../common/allowance.ts";
import { exactName, isPlainName, isUsableForNames, needsUnicode, patternText } from "./text.ts";
import { type Evaluated, evaluations, looseSchemas } from "./analysis.ts";
import { readSchema } from "../read/document.ts";
import {
  ANYTHING,
  childrenOf,
  conjunctsOf,
  isNothing,
  LOWER_BOUNDS,
  reachable,
  type Schema,
  UPPER_BOUNDS,
} from "../read/schema.ts";

/**
 * The schema as Ajv 6 must be given it: in draft-07, without annotations. It is exact where that
 * draft can say the same and otherwise looser, never stricter. `unicodePattern` and
 * `decimalMultipleOf` are keywords of the sandbox's validator; any other Ajv ignores them.
 */
export function lowerToDraft7(document: Json): Json {
  const root = readSchema(document);
  const lowering = new Lowering(reachable([root], childrenOf));
  const lowered = lowering.lower(root);
  if (lowering.names.size === 0) return lowered;
  const definitions = [...lowering.names].map((
    [target, name],
  ) => [name, lowering.keywords(target)]);
  const top = typeof lowered === "object" && !lowered.$ref ? lowered : { allOf: [lowered] };
  return { ...top, definitions: Object.fromEntries(definitions) };
}

type Lowered = JsonObject | boolean;

class Lowering {
  /** The targets of references, with their names in `definitions`. */
  readonly names = new Map<Schema, string>();
  readonly evaluated: Map<Schema, Evaluated>;
  /** The schemas that accept more once lowered. */
  readonly loose: Set<Schema>;

  constructor(all: Set<Schema>) {
    for (const { ref, broken } of all) {
      if (ref && !broken && !this.names.has(ref)) this.names.set(ref, `d${this.names.size}`);
    }
    this.evaluated = evaluations(all);
    this.loose = looseSchemas(all, this.evaluated);
  }

  lower = (schema: Schema): Lowered => {
    const name = this.names.get(schema);
    return name ? { $ref: `#/definitions/${name}` } : this.keywords(schema);
  };

  keywords(schema: Schema): Lowered {
    if (schema.broken) return true;
    if (isNothing(schema) || schema.enum?.length === 0) return false;
    const out: JsonObject = {};
    // What cannot stand beside the other keywords without changing their meaning.
    const also: Lowered[] = [];
    this.#scalars(schema, out, also);
    this.#array(schema, out, also);
    this.#object(schema, out, also);
    this.#applicators(schema, out, also);
    const isBare = Object.keys(out).length === 0;
    if (isBare && also.length <= 1) return also[0] ?? true;
    return also.length === 0 ? out : { ...out, allOf: also };
  }

  #scalars(schema: Schema, out: JsonObject, also: Lowered[]): void {
    const { type, multipleOf, pattern } = schema;
    if (type) out.type = type.length === 1 ? type[0] : [...new Set(type)];
    if (schema.enum) out.enum = schema.enum;
    for (const bound of [...LOWER_BOUNDS, ...UPPER_BOUNDS]) {
      if (Number.isFinite(schema[bound])) out[bound] = schema[bound];
    }
    if (multipleOf) out[multipleOf % 1 === 0 ? "multipleOf" : "decimalMultipleOf"] = multipleOf;
    if (!pattern || pattern.safeLength === 0) return;
    const rule = { [needsUnicode(pattern) ? "unicodePattern" : "pattern"]: patternText(pattern) };
    if (pattern.safeLength === Infinity) Object.assign(out, rule);
    else also.push({ if: { maxLength: pattern.safeLength }, then: rule });
  }

  #array(schema: Schema, out: JsonObject, also: Lowered[]): void {
    Object.assign(out, this.#items(schema.prefixItems?.map(this.lower), schema.items));
    const { contains, minContains = 1, unevaluatedItems } = schema;
    if (contains && minContains > 0) {
      out.contains = this.lower(contains);
      // Ajv 6 lets an empty list pass `contains` in some positions.
      out.minItems = Math.max(minContains, schema.minItems ?? 0);
    }
    if (schema.uniqueItems) {
      also.push({ if: { maxItems: LONGEST_UNIQUE_LIST }, then: { uniqueItems: true } });
    }
    const evaluated = unevaluatedItems && this.evaluated.get(schema);
    if (evaluated && !evaluated.allItems) {
      const prefix = evaluated.items > 0 ? Array(evaluated.items).fill(true) : undefined;
      also.push(this.#items(prefix, unevaluatedItems));
    }
  }

  #items(prefix: Lowered[] | undefined, rest: Schema | undefined): JsonObject {
    const others = rest && { [prefix ? "additionalItems" : "items"]: this.lower(rest) };
    return { ...prefix && { items: prefix }, ...others };
  }

  #object(schema: Schema, out: JsonObject, also: Lowered[]): void {
    Object.assign(out, this.#properties(schema));
    if (schema.propertyNames) out.propertyNames = this.lower(schema.propertyNames);
    const required = schema.required?.filter(isPlainName) ?? [];
    if (required.length > 0) out.required = required;
    for (const name of schema.required ?? []) {
      if (!isPlainName(name)) also.push({ not: { type: "object", ...lacking(name) } });
    }
    for (const [name, dependent] of schema.dependentSchemas ?? []) {
      const rule = this.lower(dependent);
      if (isPlainName(name)) also.push({ dependencies: { [name]: rule } });
      else also.push({ if: lacking(name), else: rule });
    }
    const evaluated = schema.unevaluatedProperties && this.evaluated.get(schema);
    if (evaluated && !evaluated.allProperties) {
      also.push(this.#properties({
        properties: new Map([...evaluated.names].map((name) => [name, ANYTHING])),
        patternProperties: new Map([...evaluated.patterns].map((pattern) => [pattern, ANYTHING])),
        additionalProperties: schema.unevaluatedProperties,
      }));
    }
  }

  #properties({ properties, patternProperties, additionalProperties }: Schema): JsonObject {
    const [named, matched]: [JsonObject, JsonObject] = [{}, {}];
    let others = additionalProperties ? this.lower(additionalProperties) : true;
    const match = (text: string, rule: Lowered): void =>
      setOwn(
        matched,
        text,
        Object.hasOwn(matched, text) ? { allOf: [matched[text]!, rule] } : rule,
      );
    for (const [name, property] of properties ?? []) {
      if (isPlainName(name)) named[name] = this.lower(property);
      else match(exactName(name), this.lower(property));
    }
    for (const [pattern, property] of patternProperties ?? []) {
      if (isUsableForNames(pattern)) match(patternText(pattern), this.lower(property));
      else others = true;
    }
    return {
      ...Object.keys(named).length > 0 && { properties: named },
      ...Object.keys(matched).length > 0 && { patternProperties: matched },
      ...others !== true && { additionalProperties: others },
    };
  }

  /** A looser schema would make `not`, `oneOf` and `if` stricter, so then they give way. */
  #applicators(schema: Schema, out: JsonObject, also: Lowered[]): void {
    const { anyOf, oneOf, not, if: condition } = schema;
    for (const conjunct of conjunctsOf(schema)) also.push(this.lower(conjunct));
    if (anyOf) out.anyOf = anyOf.map(this.lower);
    if (oneOf?.some((branch) => this.loose.has(branch))) {
      also.push({ anyOf: oneOf.map(this.lower) });
    } else if (oneOf) out.oneOf = oneOf.map(this.lower);
    if (not && !this.loose.has(not)) out.not = this.lower(not);
    if (!condition) return;
    const [met, unmet] = [this.lower(schema.then ?? ANYTHING), this.lower(schema.else ?? ANYTHING)];
    if (this.loose.has(condition)) also.push({ anyOf: [met, unmet] });
    else Object.assign(out, { if: this.lower(condition), then: met, else: unmet });
  }
}

/** A schema for anything but an object with the given property. The name stays data. */
function lacking(name: string): JsonObject {
  return { propertyNames: { not: { enum: [name] } } };
}
