/** Confines every planned call that may write to records of the run's own. */
import { asObject, type JsonObject } from "../../common/json.ts";
import type { Case } from "../../engine/model/case.ts";
import type { Delivery } from "../../engine/model/delivery.ts";
import { MARK_PLACEHOLDER, type RecordsSource, type Step } from "../../engine/model/records.ts";
import { harmIn } from "../../engine/wording/harm.ts";
import { isReadOnly } from "../../engine/wording/read_only.ts";
import { setsState } from "../../engine/wording/writing.ts";
import { argumentsOf } from "../links/bindings.ts";
import type { Planner } from "../planner.ts";
import { exampleOf } from "../tool_calls.ts";
import { safeCall } from "./calls.ts";
import type { Safe, Withheld } from "./cast.ts";
import { leavesOf } from "./places.ts";
import { nounsIn, type Recipes } from "./recipes.ts";
import { pointerOf, type Tool } from "./tools.ts";

const MOST_PREPARES = 3;

/** Rewrites the cases of one tool in place. */
export function confine(tool: Tool, recipes: Recipes, planner: Planner): void {
  const cases = writingCases(tool);
  if (cases.length === 0) return;
  const cast = recipes.castOf(tool);
  const callOf = ({ name, expect, body }: Case): Safe | Withheld => {
    const example = exampleOf(name);
    return safeCall(argumentsOf({ body } as Case), cast, {
      given: recipes.given(tool, example - 1),
      broken: expect.kind === "rejection" ? expect.path : undefined,
      ...expect.kind === "success" && { varies: expect.varies, edge: expect.edge },
    });
  };
  const control = cases[0] === tool.cases[0] ? callOf(cases[0]!) : undefined;
  const isUsedUp = control && "args" in control && control.isGiven && !control.isOurs &&
    tool.profile.effect === "delete" && nounsIn(control.args).length === 0;
  // Cases that are sent alike share a delivery, which a collection then writes once.
  const deliveries = new Map<string, Delivery>();
  for (const one of cases) {
    const { expect } = one;
    let call = control && "why" in control ? control : one === cases[0] && control || callOf(one);
    if (
      isUsedUp && expect.kind === "success" && !expect.control && exampleOf(one.name) === 1
    ) {
      call = { why: "the first call has used up the record that you gave" };
    }
    if ("why" in call) {
      planner.coverage[expect.kind === "rejection" ? "invalidCases" : "validCases"]--;
      const skip = `not sent, since ${call.why}`;
      const withheld = call.needsValues ? "needs-values" : "not-callable";
      one.delivery = { tool: one.delivery.tool, skip, withheld };
      continue;
    }
    const body = asObject(one.body);
    one.body = { ...body, params: { ...asObject(body.params), arguments: call.args } };
    const isFirst = expect.kind === "success" && expect.control;
    const sparing = isFirst ? undefined : expect.kind === "rejection" ? "invalid" : "valid";
    const does = effectOf(tool, call, recipes);
    const sort = JSON.stringify([
      sparing,
      does,
      call.isOurs,
      nounsIn(call.args),
      one.delivery,
      isFilled(call.args),
    ]);
    if (!deliveries.has(sort)) {
      deliveries.set(sort, deliveryFor(tool, call, one.delivery, { sparing, does }, recipes));
    }
    one.delivery = deliveries.get(sort)!;
    if (expect.kind !== "success") continue;
    expect.keys = chosenKeys(tool, call.args);
    if (expect.edge && expect.varies) {
      const marked = Object.keys(expect.keys ?? {}).filter((it) =>
        nounsIn({ it: call.args[it] }).length === 0
      );
      expect.varies = [
        ...new Set([...expect.varies, ...marked.filter((it) => !Object.hasOwn(tool.args, it))]),
      ];
    }
    const isNewState = does === "changes" && tool.profile.effect !== "update";
    if (call.isOurs && (isNewState || (isFirst ? does !== "deletes" : expect.invented))) {
      expect.ofOwnRecord = true;
    }
    // No value of the user's could mend a delete that refuses nothing but our own new record.
    if (does === "deletes" && isFirst && call.isOurs && !cast.loose && !call.renames) {
      expect.invented = expect.keys = undefined;
    }
  }
  // The facets of a tool share its variables, but not their values.
  const isWhole = tool.name === tool.profile.tool.name && !tool.isRest;
  if (control && "args" in control && isWhole) shareValues(tool, control.args);
}

/** A delivery that fills in the placeholders of a call. */
export function deliveryFor(
  tool: Tool,
  { args, isOurs }: Pick<Safe, "args" | "isOurs">,
  delivery: Delivery,
  more: Partial<RecordsSource>,
  recipes: Recipes,
): Delivery {
  const made = recipes.made.get(tool);
  if (!made && !isFilled(args)) return delivery;
  const prepares = more.does && more.sparing !== "invalid" ? preparesFor(tool, recipes) : [];
  const from: RecordsSource = {
    kind: "records",
    kinds: recipes.kindsFor([args], made),
    creates: made?.noun,
    prepares: prepares.length > 0 ? prepares : undefined,
    ...more,
  };
  const bind = (delivery.bind ?? []).filter(({ from }) =>
    !/^(?:listed|cursor|records)$/.test(from.kind)
  );
  const answer = delivery.answer ?? (isOurs ? "accept" : undefined);
  return { ...delivery, answer, bind: [...bind, { into: ["arguments"], from }] };
}

/** What a call does to the record that it is given. */
export function effectOf(tool: Tool, call: Safe, recipes: Recipes): RecordsSource["does"] {
  const { subject } = recipes.castOf(tool);
  if (!subject || tool.stance === "reads" && !tool.profile.readOnly) return undefined;
  const { remove } = recipes.recipeOf(subject);
  const isExact = tool.noun.at(-1) === subject.words.at(-1);
  if (call.args.delete === true) return "deletes";
  const isRemover = remove?.delivery.tool.name === tool.name && remove.args.delete !== true;
  if (isRemover || tool.profile.effect === "delete" && isExact) {
    return "deletes";
  }
  const text = JSON.stringify(call.args);
  const isById = /own:[^:"]*:[^:"]*id\b/.test(text);
  const staysAsGood = tool.profile.effect === "update" && !Object.keys(call.args).some(setsState) &&
    !text.includes(":sent") && (isById || !call.renames);
  return staysAsGood ? "edits" : "changes";
}

/** A reader that is allowed by its name is also called with the values that make it write. */
function writingCases({ cases, delivery, profile, schema }: Tool): Case[] {
  const asksForHarm = (one: Case): boolean =>
    leavesOf(argumentsOf(one), schema).some(({ name, description, value }) =>
      harmIn(value, { name, description }) !== undefined
    );
  const isAllowed = delivery.tool!.permit === "allowed";
  if (isAllowed && isReadOnly(profile.tool) && !cases.some(asksForHarm)) return [];
  return cases.filter(({ delivery }) => delivery.tool!.permit !== "read-only");
}

function isFilled(args: JsonObject): boolean {
  return nounsIn(args).length > 0 || JSON.stringify(args).includes(MARK_PLACEHOLDER);
}

/** The attributes whose keys we chose, so that a correct server may have a reason to refuse them. */
function chosenKeys({ places }: Tool, args: JsonObject): JsonObject | undefined {
  const names = places.filter((it) => pointerOf(it) && pointerOf(it)!.key !== "title")
    .map(({ path }) => path[0]!).filter((name) => isFilled({ value: args[name] }));
  return names.length > 0 ? Object.fromEntries(names.map((it) => [it, args[it]])) : undefined;
}

/** The other tools that move a record on, those that this one's description names first. */
function preparesFor(tool: Tool, recipes: Recipes): Step[] {
  const { subject } = recipes.castOf(tool);
  if (!subject || tool.profile.effect === "update") return [];
  const undone = tool.name.replace(/(?<![a-z])(?:un|re)(?=[a-z]{3})/i, "");
  const isNamed = ({ name }: Tool): boolean => tool.description.includes(name) || name === undone;
  const { remove } = recipes.recipeOf(subject);
  const others = recipes.usersOf(subject).slice(0, 24).filter((it) =>
    it !== tool && it.stance !== "reads" && it.profile.effect !== "delete" &&
    (isNamed(it) || it.name !== remove?.delivery.tool.name)
  );
  return others.sort((one, other) => Number(isNamed(other)) - Number(isNamed(one))).flatMap((it) =>
    (it.profile.effect === "update" ? recipes.stateStep(it, "last") : recipes.step(it)) ?? []
  ).slice(0, MOST_PREPARES);
}

/** A body variable stands for the control's value, so that a user can still put in a key. */
function shareValues({ cases }: Tool, args: JsonObject): void {
  const before = cases[0]!.shared ?? {};
  const changed = Object.entries(args).filter(([name, it]) =>
    typeof it === "string" && Object.hasOwn(before, name)
  );
  const shared = { ...before, ...Object.fromEntries(changed) };
  for (const one of cases) one.shared = shared;
}
