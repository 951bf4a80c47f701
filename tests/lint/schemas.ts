import { SCHEMA_KEYWORDS, SCHEMA_MAP_KEYWORDS } from "../../src/protocol/subschemas.ts";
import { KEYWORDS } from "../../src/schema/validate/dialects.ts";
import { fc } from "../support/fast_check.ts";

/** Values that each suit some keywords, or nearly do. */
export const VALUES = [
  ...[null, true, false, 0, 1, -1, 1.5, "", "string", "null", "a:b", "_a", "a#", "#a", "(", "\\-"],
  ...["#/$defs/a", "#/definitions/a", "https://example.com/a"],
  ...[[], ["a"], ["a", "a"], ["string", "null"], ["string", "string"], [1], [{}], [true], [{}, 1]],
  ...[{}, { a: {} }, { a: true }, { a: 1 }, { a: ["b"] }, { a: ["b", "b"] }, { type: 1 }],
  ...[{ "(": {} }, { a: { type: 1 } }, [{ type: 1 }]],
];

const keyword = fc.constantFrom(...KEYWORDS["2019-09"].keys(), "id", "nullable", "$dynamicRef");

/** A schema, valid or not, with a few keywords somewhere inside it. */
export const anySchema = fc.tuple(
  fc.array(fc.tuple(keyword, fc.constantFrom(...VALUES)), { minLength: 1, maxLength: 2 }),
  fc.array(fc.constantFrom(...SCHEMA_KEYWORDS, ...SCHEMA_MAP_KEYWORDS, "default"), {
    maxLength: 2,
  }),
).map(([entries, path]) =>
  structuredClone(path.reduce((inner, step) => {
    if (SCHEMA_MAP_KEYWORDS.has(step)) return { [step]: { a: inner } };
    return { [step]: /Of$|^prefix/.test(step) ? [inner] : inner };
  }, Object.fromEntries(entries)))
);
