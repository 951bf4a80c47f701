import type { Json, JsonObject } from "../../common/json.ts";
import { brief, clip } from "../../common/text.ts";
import { readDocument } from "../read/document.ts";
import { References } from "../read/references.ts";
import { declaredDialect, type Dialect, type Form, KEYWORDS } from "./dialects.ts";
import { nodesUnder, placeOf, type SchemaNode } from "./nodes.ts";

/** Something in a schema that its author has to mend. */
export interface Flaw {
  place: string;
  /** A clause. */
  reason: string;
  /** A clause in the imperative. */
  fix: string;
}

/** A value that its meta-schema does not allow. */
export interface Malformed extends Flaw {
  keyword: string;
  value: Json;
  form: Form;
}

const BOUND_OF: Record<string, string> = {
  exclusiveMinimum: "minimum",
  exclusiveMaximum: "maximum",
};

/** What one node's own keywords break in a dialect's meta-schema. */
export function malformedIn(node: SchemaNode, dialect: Dialect): Malformed[] {
  const found: Malformed[] = [];
  const { schema } = node;
  const keywords = KEYWORDS[dialect];
  for (const keyword in schema) {
    const form = keywords.get(keyword);
    const value = schema[keyword];
    if (!form || value === undefined) continue;
    if (!form.fits(value)) found.push(malformed(node, dialect, form, value, keyword));
    else if (form.members) {
      for (const key in value as JsonObject) {
        const member = (value as JsonObject)[key];
        if (member === undefined || form.members.fits(member)) continue;
        found.push(malformed(node, dialect, form.members, member, keyword, key));
      }
    } else if (dialect === "draft-04" && keyword in BOUND_OF && !(BOUND_OF[keyword]! in schema)) {
      const beside = { ...form, expected: `a flag beside "${BOUND_OF[keyword]}"` };
      found.push(malformed(node, dialect, beside, value, keyword));
    }
  }
  return found;
}

function malformed(
  node: SchemaNode,
  dialect: Dialect,
  form: Form,
  value: Json,
  ...steps: [keyword: string, key?: string]
): Malformed {
  return {
    place: placeOf(node, ...steps as string[]),
    reason: `${brief(value)} is not valid here in JSON Schema ${dialect}`,
    fix: `make it ${form.expected}`,
    keyword: steps[0],
    value,
    form,
  };
}

/** All that a document breaks in a dialect's meta-schema, whichever dialect it declares. */
export function malformedAs(nodes: SchemaNode[], dialect: Dialect): Malformed[] {
  const keywords = KEYWORDS[dialect];
  return nodesUnder(nodes, (keyword) => !!keywords.get(keyword)?.holdsSchemas)
    .flatMap((node) => malformedIn(node, dialect));
}

/**
 * What makes a document invalid: by its meta-schema, or by a `$ref` that dangles or loops. One that
 * declares no dialect is valid in any of `defaults`; one of an unknown dialect has no meta-schema.
 */
export function flawsOf(nodes: SchemaNode[], defaults: readonly Dialect[]): Flaw[] {
  const root = nodes[0]!;
  const declared = declaredDialect(root.schema);
  const dialects = declared ? [declared] : typeof root.schema.$schema === "string" ? [] : defaults;
  let malformed: Flaw[] | undefined;
  for (const dialect of dialects) {
    const found = malformedAs(nodes, dialect);
    if (!malformed || found.length < malformed.length) malformed = found;
    if (found.length === 0) break;
  }

  const referring = nodes.filter(({ schema }) => schema.$ref ?? schema.$dynamicRef);
  if (referring.length === 0) return malformed ?? [];
  const flaws = [...malformed ?? [], ...danglingIn(referring, root.schema)];
  // Only following the references shows a loop, or a flaw in a target that no keyword holds.
  const problem = malformed && flaws.length === 0 && readDocument(root.schema).problem;
  if (!problem) return flaws;
  return [{ place: placeOf(root), reason: problem, fix: "point each $ref at a valid schema" }];
}

/** The resolver of a document's references, by the rules of its dialect. */
export function referencesOf(root: JsonObject): References {
  return new References(root, !!declaredDialect(root)?.startsWith("draft"));
}

function danglingIn(referring: SchemaNode[], root: JsonObject): Flaw[] {
  const references = referencesOf(root);
  return referring.flatMap((node) =>
    ["$ref", "$dynamicRef"].flatMap((keyword) => {
      const reference = node.schema[keyword];
      if (typeof reference !== "string") return [];
      if (references.resolve(node.schema, keyword, reference) !== "dangling") return [];
      return {
        place: placeOf(node, keyword),
        reason: `${clip(reference, 200)} points nowhere`,
        fix: "add its target to this schema, or write the target in its place",
      };
    })
  );
}
