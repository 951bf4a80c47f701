import { asString, canonical, isObject, type Json, type JsonObject } from "../../common/json.ts";

/** A draft of JSON Schema whose meta-schema is known. */
export type Dialect = "draft-04" | "draft-06" | "draft-07" | "2019-09" | "2020-12";

/** What a meta-schema asks of one keyword's value. */
export interface Form {
  /** Follows "must be". */
  expected: string;
  fits(value: Json): boolean;
  /** The JSON types that a fitting value can have. */
  types: string[];
  /** The form of each member, when the value is a list or a map. */
  members?: Form;
  /** The value is a schema, or holds some. */
  holdsSchemas?: true;
}

const TYPE_NAMES = new Set<Json>("array boolean integer null number object string".split(" "));

const form = (expected: string, types: string[], fits: Form["fits"]): Form => ({
  expected,
  types,
  fits,
});
const isDistinct = (list: Json[]): boolean =>
  list.length < 2 || new Set(list.map(canonical)).size === list.length;
const isNames = (value: Json): value is string[] =>
  Array.isArray(value) && value.every((name) => typeof name === "string") &&
  new Set(value).size === value.length;
const isFilled = (value: Json): value is Json[] => Array.isArray(value) && value.length > 0;
const matching = (expected: string, pattern: RegExp): Form =>
  form(expected, ["string"], (value) => typeof value === "string" && pattern.test(value));
const mapOf = (members: Form): Form => ({
  ...form("an object", ["object"], isObject),
  members,
  holdsSchemas: members.holdsSchemas,
});
const either = (one: Form, other: Form): Form => ({
  expected: `${one.expected}, or ${other.expected}`,
  types: [...one.types, ...other.types],
  fits: (value) => one.fits(value) || other.fits(value),
  holdsSchemas: one.holdsSchemas,
});

const TEXT = form("a string", ["string"], (value) => typeof value === "string");
const FLAG = form("true or false", ["boolean"], (value) => typeof value === "boolean");
const NUMBER = form("a number", ["number"], (value) => typeof value === "number");
const POSITIVE = form("a number above 0", ["number"], (it) => typeof it === "number" && it > 0);
const COUNT = form(
  "an integer of 0 or more",
  ["number"],
  (value) => Number.isInteger(value) && Number(value) >= 0,
);
const LIST = form("a list", ["array"], Array.isArray);
const CHOICES = form(
  "a list of one or more different values",
  ["array"],
  (value) => isFilled(value) && isDistinct(value),
);
const NAMES = form("a list of different names", ["array"], isNames);
const SOME_NAMES = form(
  "a list of one or more different names",
  ["array"],
  (value) => isFilled(value) && isNames(value),
);
const TYPE = form(
  `one of ${[...TYPE_NAMES].join(", ")}, or a list of different ones`,
  ["string", "array"],
  (value) =>
    TYPE_NAMES.has(value) ||
    (isFilled(value) && isNames(value) && value.every((name) => TYPE_NAMES.has(name))),
);
const SCHEMA: Form = {
  ...form("a schema", ["object", "boolean"], (it) => isObject(it) || typeof it === "boolean"),
  holdsSchemas: true,
};
const OBJECT_SCHEMA: Form = {
  ...form("a schema object", ["object"], isObject),
  holdsSchemas: true,
};
const ANCHOR = matching("a plain name", /^[A-Za-z_][-\w.]*$/);

const each = (keywords: string, shared: Form): Record<string, Form> =>
  Object.fromEntries(keywords.split(" ").map((keyword) => [keyword, shared]));

const listOf = (schema: Form): Form => ({
  ...form(
    "a list of one or more schemas",
    ["array"],
    (value) => isFilled(value) && value.every(schema.fits),
  ),
  holdsSchemas: true,
});

/** The keywords of every draft. The drafts differ in what a schema and a list of names are. */
const common = (schema: Form, names: Form): Record<string, Form> => ({
  ...each("$schema title description pattern format", TEXT),
  ...each("minimum maximum", NUMBER),
  ...each("minLength maxLength minItems maxItems minProperties maxProperties", COUNT),
  ...each("additionalItems additionalProperties", SCHEMA),
  ...each("definitions properties patternProperties", mapOf(schema)),
  ...each("allOf anyOf oneOf", listOf(schema)),
  type: TYPE,
  enum: CHOICES,
  multipleOf: POSITIVE,
  uniqueItems: FLAG,
  required: names,
  not: schema,
  items: either(schema, listOf(schema)),
  dependencies: mapOf(either(schema, names)),
});

const DRAFT_04 = {
  ...common(OBJECT_SCHEMA, SOME_NAMES),
  ...each("exclusiveMinimum exclusiveMaximum", FLAG),
  id: TEXT,
};
const DRAFT_06 = {
  ...common(SCHEMA, NAMES),
  ...each("$id $ref", TEXT),
  ...each("exclusiveMinimum exclusiveMaximum", NUMBER),
  ...each("contains propertyNames", SCHEMA),
  examples: LIST,
};
const DRAFT_07 = {
  ...DRAFT_06,
  ...each("$comment contentMediaType contentEncoding", TEXT),
  ...each("readOnly writeOnly", FLAG),
  ...each("if then else", SCHEMA),
};
const DRAFT_2019 = {
  ...DRAFT_07,
  ...each("unevaluatedItems unevaluatedProperties contentSchema", SCHEMA),
  ...each("$defs dependentSchemas", mapOf(SCHEMA)),
  ...each("minContains maxContains", COUNT),
  ...each("deprecated $recursiveAnchor", FLAG),
  $id: matching("a URI without a fragment", /^[^#]*#?$/),
  $anchor: matching("a plain name", /^[A-Za-z][-\w.:]*$/),
  $recursiveRef: TEXT,
  $vocabulary: mapOf(FLAG),
  dependentRequired: mapOf(NAMES),
  enum: LIST,
};
const { additionalItems: _dropped, ...DRAFT_2020 }: Record<string, Form> = {
  ...DRAFT_2019,
  ...each("$anchor $dynamicAnchor $recursiveAnchor", ANCHOR),
  $dynamicRef: TEXT,
  items: { ...SCHEMA, expected: 'one schema, with a tuple under "prefixItems"' },
  prefixItems: listOf(SCHEMA),
};

/** The keywords of each dialect, as its meta-schema has them. `format` there is an annotation. */
export const KEYWORDS: Record<Dialect, ReadonlyMap<string, Form>> = {
  "draft-04": new Map(Object.entries(DRAFT_04)),
  "draft-06": new Map(Object.entries(DRAFT_06)),
  "draft-07": new Map(Object.entries(DRAFT_07)),
  "2019-09": new Map(Object.entries(DRAFT_2019)),
  "2020-12": new Map(Object.entries(DRAFT_2020)),
};

/** The dialect that a schema's `$schema` names, if it is a known one. */
export function declaredDialect({ $schema }: JsonObject): Dialect | undefined {
  const official = /^https?:\/\/json-schema\.org\/(?:draft\/)?(draft-0[467]|2019-09|2020-12)\//;
  return official.exec(asString($schema) ?? "")?.[1] as Dialect | undefined;
}
