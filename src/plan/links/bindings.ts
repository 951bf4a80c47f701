/** Writes into planned cases where their keys come from. */
import { asObject, type JsonObject } from "../../common/json.ts";
import type { Case } from "../../engine/model/case.ts";
import type { Binding, Delivery } from "../../engine/model/delivery.ts";
import { valueAt } from "../../engine/model/path.ts";
import type { CursorSource, ListedSource } from "../../engine/model/recipe.ts";
import { exampleOf } from "../tool_calls.ts";
import { isPlainlyKey, type User } from "./links.ts";
import type { Recipes, Wish } from "./recipes.ts";

/** What the cases of one tool, prompt or template need. */
export interface Wanted {
  user: User;
  /** The values that are real already. */
  given: JsonObject;
  wishes: Wish[];
  /** The binding of a tool's cursor. */
  paged?: Binding & { from: CursorSource };
  template?: ListedSource["template"];
}

/** Gives each case the recipe for the samples that it holds, and says which of them are keys. */
export function bindCases(cases: Case[], wanted: Wanted, recipes: Recipes): void {
  const { user, given, wishes, paged, template } = wanted;
  // Cases with the same needs share a delivery, which a collection then writes once.
  const deliveries = new Map<string, Delivery>();
  const sourced = new Set(wishes.flatMap(({ links, into }) => links?.length ? into[0]! : []));
  const keys = user.keys
    .filter((it) => isPlainlyKey(it) || sourced.has(it.into[0]!) || (!it.required && !it.type))
    .map(({ into }) => into[0]!).concat(paged ? String(paged.into[1]) : [])
    .filter((name) => !Object.hasOwn(given, name));
  for (const one of cases) {
    const { expect } = one;
    const args = template?.values ?? argumentsOf(one);
    // A real key must not mend what a case breaks, such as two items that are alike.
    const broken = expect.kind === "rejection" && expect.path.length > 0 ? expect.path : undefined;
    // In one of the user's own examples, only what it leaves open is ours to fill in.
    const isOurs = (name: string): boolean =>
      expect.kind !== "success" || exampleOf(one.name) === 1 ||
      expect.varies!.includes(name);
    const held = wishes.filter(({ into, sample }) =>
      !broken?.every((step, at) => step === into[at]) &&
      (sample === undefined || valueAt(args, into) === sample && isOurs(into[0]!))
    );
    const isListed = held.some(({ links, tries }) => links?.length || tries);
    const isPaged = paged && expect.kind === "success" && !expect.edge &&
      valueAt({ arguments: args }, paged.into) !== undefined;
    if (isListed || isPaged) {
      const dispensable = isPaged && (expect.varies?.length ?? 0) > 1 || undefined;
      const kind = `${held.map((it) => wishes.indexOf(it))} ${isPaged} ${dispensable} ${
        JSON.stringify(one.delivery)
      }`;
      if (!deliveries.has(kind)) {
        const bind: Binding[] = isPaged ? [{ ...paged, from: { ...paged.from, dispensable } }] : [];
        if (isListed) {
          bind.unshift({
            into: [],
            from: { kind: "listed", ...recipes.recipeFor(held), template },
          });
        }
        deliveries.set(kind, { ...one.delivery, bind: [...one.delivery.bind ?? [], ...bind] });
      }
      one.delivery = deliveries.get(kind)!;
    }
    if (expect.kind !== "success") continue;
    const own = [...new Set(keys.filter((name) => Object.hasOwn(args, name) && isOurs(name)))];
    if (own.length > 0) expect.keys = Object.fromEntries(own.map((name) => [name, args[name]]));
    const omits = user.keys.filter((it) => isPlainlyKey(it) && !Object.hasOwn(args, it.into[0]!));
    if (expect.control && omits.length > 0) expect.omits = omits.map(({ into }) => into[0]!);
    if (expect.control && user.effect === "list") expect.lists = true;
    if (own.length === Object.keys(args).length && isPlainGet(user, wishes)) expect.fetches = true;
  }
}

/** Whether a tool or a template is there to fetch the very record whose key it takes. */
function isPlainGet({ effect, verb, noun }: User, [first]: Wish[]): boolean {
  return verb !== undefined && (effect ?? "get") === "get" && first?.noun === noun.at(-1) &&
    first?.links?.[0]?.fit === "such";
}

/** The arguments in the body of a case. */
export function argumentsOf({ body }: Case): JsonObject {
  return asObject(asObject(asObject(body).params).arguments);
}
