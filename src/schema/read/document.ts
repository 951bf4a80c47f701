import { asString, canonical, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { LIMITS } from "../../common/limits.ts";
import { brief, clip } from "../../common/text.ts";
import { type Pattern, readPattern } from "../pattern/pattern.ts";
import { References, type Unresolved } from "./references.ts";
import { ANYTHING, appliedBy, isNothing, NOTHING, Schema, schemaOf } from "./schema.ts";

const TYPES = new Set<Json>(["array", "boolean", "integer", "null", "number", "object", "string"]);
const REFERENCE_KEYWORDS = ["$ref", "$dynamicRef", "$recursiveRef"];
const SINCE_2019 = /^(?:prefixItems|unevaluated|dependent[RS]|m..Contains|\$dynamic|\$recursive)/;
const ANNOTATIONS = new Set(["description", "default", "examples"]);

const LOOPS = "its $ref loops back to itself";
const UNRESOLVED: Record<Unresolved, string> = {
  dangling: "points nowhere",
  remote: "is in another document, which is never fetched",
  dynamic: "depends on the dynamic scope",
};

/** A schema as it was read. */
export interface Reading {
  root: Schema;
  /**
   * What makes it broken by its author's fault, as a clause: a reference that dangles or loops, or
   * a malformed keyword. A remote reference or a pattern of another dialect is no such fault.
   */
  problem?: string;
}

/** Reads a schema of any draft, 2020-12 unless it names another. Never throws or alters its input. */
export function readDocument(document: Json | undefined): Reading {
  if (isObject(document)) return new Reader(document).read();
  if (document === undefined || document === true) return { root: ANYTHING };
  if (document === false) return { root: NOTHING };
  const problem = "it is not a JSON Schema";
  return { root: schemaOf({ broken: problem }), problem };
}

/** Like {@link readDocument}, for a caller that has no one to blame. */
export function readSchema(document: Json | undefined): Schema {
  return readDocument(document).root;
}

class Reader {
  readonly #isDraft7: boolean;
  readonly #schemas = new Map<JsonObject, Schema>();
  readonly #referring: [JsonObject, Schema][] = [];
  #depth = 0;
  #problem: string | undefined;

  constructor(readonly document: JsonObject) {
    this.#isDraft7 = /\/draft-0\d\//.test(asString(document.$schema) ?? "");
  }

  read(): Reading {
    const root = this.#schema(this.document);
    if (this.#referring.length === 0) return { root, problem: this.#problem };
    const references = new References(this.document, this.#isDraft7);
    // The list grows while it is walked: a target may hold further references.
    for (const [raw, schema] of this.#referring) this.#link(raw, schema, references);
    const heights = new Map<Schema, number>();
    for (const [, schema] of this.#referring) breakLoops(schema, heights, 0);
    const loops = heights.keys().some(({ broken }) => broken === LOOPS);
    return { root, problem: this.#problem ?? (loops ? LOOPS : undefined) };
  }

  #link(raw: JsonObject, schema: Schema, references: References): void {
    for (const keyword of this.#isDraft7 ? ["$ref"] : REFERENCE_KEYWORDS) {
      const reference = asString(raw[keyword]);
      if (reference === undefined) continue;
      const target = references.resolve(raw, keyword, reference);
      if (typeof target === "string") {
        schema.broken = `its ${keyword} ${clip(reference, 200)} ${UNRESOLVED[target]}`;
        if (target === "dangling") this.#problem ??= schema.broken;
      } else if (schema.ref) (schema.allOf ??= []).push(schemaOf({ ref: this.#schema(target) }));
      else schema.ref = this.#schema(target);
    }
  }

  #schema(raw: Json | undefined): Schema {
    if (typeof raw === "boolean") return raw ? ANYTHING : NOTHING;
    if (!isObject(raw)) {
      this.#problem ??= `it has ${brief(raw)} in place of a schema`;
      return new Schema();
    }
    const known = this.#schemas.get(raw);
    if (known) return known;
    if (this.#depth > LIMITS.jsonNesting) return schemaOf({ broken: "it is nested too deeply" });

    const schema = new Schema();
    this.#schemas.set(raw, schema);
    this.#depth++;
    const onlyRefers = this.#isDraft7 && typeof raw.$ref === "string";
    for (const keyword in raw) {
      const value = raw[keyword];
      if (value === undefined || this.#isDraft7 && SINCE_2019.test(keyword)) continue;
      if (onlyRefers && keyword !== "$ref" && !ANNOTATIONS.has(keyword)) continue;
      if (!this.#take(schema, keyword, value, raw)) {
        this.#problem ??= `its "${keyword}" cannot be ${brief(value)}`;
      }
    }
    this.#depth--;
    // A closed tuple that states its length too has one rule, not two that no value breaks alone.
    if (isNothing(schema.items) && schema.maxItems! >= (schema.prefixItems?.length ?? 0)) {
      delete schema.maxItems;
    }
    if (raw.nullable === true && schema.type?.includes("null") === false) {
      schema.type = [...schema.type, "null"];
      schema.nullable = true;
    }
    return schema;
  }

  /** Puts one keyword into the schema. False when its value is malformed, and so ignored. */
  #take(schema: Schema, keyword: string, value: Json, raw: JsonObject): boolean {
    switch (keyword) {
      case "type": {
        const types = Array.isArray(value) ? value : [value];
        if (types.length === 0 || !types.every((type) => TYPES.has(type))) return false;
        schema.type = types as string[];
        return true;
      }
      case "description":
      case "format":
        schema[keyword] = asString(value);
        return true;
      case "default":
        schema.default = value;
        return true;
      case "example":
      case "examples":
        schema.examples = keyword === "examples" && Array.isArray(value) ? value : [value];
        return true;
      case "const":
      case "enum": {
        const members = keyword === "const" ? [value] : value;
        if (!Array.isArray(members)) return false;
        schema.enum = commonMembers(schema.enum, members);
        schema.isConst ||= keyword === "const";
        return true;
      }
      case "minimum":
      case "maximum": {
        // Draft-04 makes a bound exclusive with a flag beside it.
        const exclusive = keyword === "minimum" ? "exclusiveMinimum" : "exclusiveMaximum";
        if (typeof value !== "number") return false;
        schema[raw[exclusive] === true ? exclusive : keyword] = value;
        return true;
      }
      case "exclusiveMinimum":
      case "exclusiveMaximum":
        if (typeof value === "number") schema[keyword] = value;
        return typeof value === "number" || typeof value === "boolean";
      case "multipleOf":
        if (typeof value !== "number" || value <= 0 || value === Infinity) return false;
        schema.multipleOf = value;
        return true;
      case "minLength":
      case "maxLength":
      case "minItems":
      case "maxItems":
      case "minContains":
      case "maxContains":
      case "minProperties":
      case "maxProperties":
        if (typeof value !== "number" || !Number.isInteger(value) || value < 0) return false;
        schema[keyword] = value;
        return true;
      case "uniqueItems":
        schema.uniqueItems = value === true;
        return typeof value === "boolean";
      case "pattern":
        if (typeof value !== "string") return false;
        schema.pattern = readPattern(value);
        schema.hasForeignPattern = !schema.pattern;
        return true;
      case "required":
        if (!isNames(value)) return false;
        schema.required = [...new Set(value)];
        return true;
      case "$ref":
      case "$dynamicRef":
      case "$recursiveRef":
        this.#referring.push([raw, schema]);
        return typeof value === "string";
      default:
        return this.#takeSubschemas(schema, keyword, value, raw);
    }
  }

  #takeSubschemas(schema: Schema, keyword: string, value: Json, raw: JsonObject): boolean {
    switch (keyword) {
      case "items":
        if (Array.isArray(value)) return this.#takeSubschemas(schema, "prefixItems", value, raw);
        schema.items = this.#schema(value);
        return true;
      case "additionalItems":
        if (Array.isArray(raw.items)) schema.items = this.#schema(value);
        return true;
      case "additionalProperties":
      case "contains":
      case "else":
      case "if":
      case "not":
      case "propertyNames":
      case "then":
      case "unevaluatedItems":
      case "unevaluatedProperties":
        schema[keyword] = this.#schema(value);
        return true;
      case "allOf":
      case "anyOf":
      case "oneOf":
      case "prefixItems":
        if (!Array.isArray(value)) return false;
        if (value.length > 0) schema[keyword] = value.map((member) => this.#schema(member));
        return true;
      case "properties":
        if (!isObject(value)) return false;
        schema.properties = new Map();
        for (const name in value) schema.properties.set(name, this.#schema(value[name]));
        return true;
      case "patternProperties":
        if (!isObject(value)) return false;
        schema.patternProperties = new Map<Pattern, Schema>();
        for (const source in value) {
          const pattern = readPattern(source);
          if (pattern) schema.patternProperties.set(pattern, this.#schema(value[source]));
          else schema.broken = `its pattern ${brief(source)} is not JavaScript`;
        }
        return true;
      case "dependencies":
      case "dependentRequired":
      case "dependentSchemas":
        if (!isObject(value)) return false;
        schema.dependentSchemas ??= new Map();
        for (const [name, needs] of Object.entries(value)) {
          const added = isNames(needs) ? schemaOf({ required: needs }) : this.#schema(needs);
          const other = schema.dependentSchemas.get(name);
          schema.dependentSchemas.set(name, other ? schemaOf({ allOf: [other, added] }) : added);
        }
        return true;
      default:
        return true;
    }
  }
}

/** The members of `others` that `members`, if there are any, has too. */
export function commonMembers(members: Json[] | undefined, others: Json[]): Json[] {
  if (!members) return others;
  const texts = new Set(members.map(canonical));
  return others.filter((member) => texts.has(canonical(member)));
}

function isNames(value: Json | undefined): value is string[] {
  return Array.isArray(value) && value.every((name) => typeof name === "string");
}

const VISITING = -1;

/**
 * Breaks each schema that applies itself to the same value, since no validator would come back
 * from it, and each chain too long to follow. Returns the length of the longest chain left.
 */
function breakLoops(schema: Schema, heights: Map<Schema, number>, depth: number): number {
  const known = heights.get(schema);
  if (known !== undefined) return known;
  heights.set(schema, VISITING);
  let height = 0;
  for (const applied of depth > LIMITS.jsonNesting ? [] : appliedBy(schema)) {
    const below = breakLoops(applied, heights, depth + 1);
    if (below === VISITING) schema.broken = LOOPS;
    height = Math.max(height, below + 1);
  }
  if (Math.max(depth, height) > LIMITS.jsonNesting) {
    schema.broken ??= `its references are nested deeper than ${LIMITS.jsonNesting}`;
  }
  heights.set(schema, schema.broken ? 0 : height);
  return heights.get(schema)!;
}
