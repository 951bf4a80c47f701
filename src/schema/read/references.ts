import { asString, isObject, type JsonObject } from "../../common/json.ts";
import { decodedFragment, follow } from "../../common/pointer.ts";
import { subschemasOf } from "../../protocol/subschemas.ts";

/** Why a reference leads to no schema: it is wrong, in another document, or chosen at run time. */
export type Unresolved = "dangling" | "remote" | "dynamic";

const DOCUMENT = "https://schema.invalid/document";

/** Resolves references within one schema document. Nothing is ever fetched. */
export class References {
  /** Schemas by absolute URI: resources, and anchors within them. */
  readonly #named = new Map<string, JsonObject>();
  readonly #bases = new Map<JsonObject, string>();
  readonly #dynamicAnchors = new Map<string, JsonObject[]>();

  /** `refHidesSiblings` is the rule of draft-07 and before. */
  constructor(readonly root: JsonObject, refHidesSiblings: boolean) {
    this.#named.set(DOCUMENT, root);
    this.#bases.set(root, DOCUMENT);
    // The map is its own work list, so that depth costs no stack.
    for (const [schema, outer] of this.#bases) {
      const id = refHidesSiblings && schema.$ref ? undefined : asString(schema.$id ?? schema.id);
      const [base, fragment] = (id && split(id, outer)) || [outer, ""];
      this.#bases.set(schema, base);
      if (base !== outer) this.#named.set(base, schema);
      for (const anchor of [fragment, schema.$anchor, schema.$dynamicAnchor]) {
        if (anchor && typeof anchor === "string") this.#named.set(`${base}#${anchor}`, schema);
      }
      const dynamic = asString(schema.$dynamicAnchor);
      if (dynamic) {
        if (!this.#dynamicAnchors.has(dynamic)) this.#dynamicAnchors.set(dynamic, []);
        this.#dynamicAnchors.get(dynamic)!.push(schema);
      }
      for (const inner of subschemasOf(schema)) {
        if (!this.#bases.has(inner.schema)) this.#bases.set(inner.schema, base);
      }
    }
  }

  /** What a `$ref`, `$dynamicRef` or `$recursiveRef` in the schema `from` points at. */
  resolve(from: JsonObject, keyword: string, reference: string): JsonObject | boolean | Unresolved {
    const place = split(reference, this.#bases.get(from) ?? this.#bases.get(this.root)!);
    if (!place) return "dangling";
    const [uri, fragment] = place;
    const resource = this.#named.get(uri);
    if (!resource) return "remote";
    const isPointer = fragment === "" || fragment.startsWith("/");
    const target = isPointer ? follow(resource, fragment) : this.#named.get(`${uri}#${fragment}`);
    if (!isObject(target)) return typeof target === "boolean" ? target : "dangling";

    // The outermost resource wins a dynamic reference, and the root is outermost in every scope.
    if (keyword === "$recursiveRef" && target.$recursiveAnchor === true) {
      return this.root.$recursiveAnchor === true ? this.root : target;
    }
    if (keyword !== "$dynamicRef" || target.$dynamicAnchor !== fragment) return target;
    const rivals = this.#dynamicAnchors.get(fragment) ?? [];
    const outermost = this.#named.get(`${this.#bases.get(this.root)}#${fragment}`);
    if (outermost?.$dynamicAnchor === fragment) return outermost;
    return rivals.length === 1 ? target : "dynamic";
  }
}

/** The absolute URI of a reference, and its decoded fragment. */
function split(reference: string, base: string): [string, string] | undefined {
  const hash = reference.includes("#") ? reference.indexOf("#") : reference.length;
  const uri = hash === 0 ? base : URL.parse(reference.slice(0, hash), base)?.href;
  return uri === undefined ? undefined : [uri, decodedFragment(reference.slice(hash + 1))];
}
