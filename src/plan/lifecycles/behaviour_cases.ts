/** The cases that follow a record of our own through its life. */
import type { JsonObject } from "../../common/json.ts";
import type { Case, Folder } from "../../engine/model/case.ts";
import { valueAt, withValue } from "../../engine/model/path.ts";
import {
  FOREIGN_TEXT,
  type RecordExpectation,
  type RecordsSource,
  type Step,
} from "../../engine/model/records.ts";
import { plainName } from "../../engine/wording/keys.ts";
import { folder, label, type Planner } from "../planner.ts";
import type { Kind } from "./kinds.ts";
import { fits } from "./marking.ts";
import { deliveryFor, effectOf } from "./ownership.ts";
import type { Recipes } from "./recipes.ts";
import { type Place, pointerOf, type Tool } from "./tools.ts";

/** The folder of one kind: create, read, update, delete. */
export function lifeFolder(kind: Kind, recipes: Recipes, planner: Planner): Folder | undefined {
  const { maker } = kind;
  const recipe = recipes.recipeOf(kind);
  const make = (
    tool: Tool,
    what: string,
    step: Step | undefined,
    expect: Pick<RecordExpectation, "test" | "field">,
    source: Partial<RecordsSource> = {},
  ): Case | undefined => {
    if (!step) return undefined;
    const { args } = step;
    const isOurs = step.delivery.answer === "accept";
    // A reader gets a record only by a write, so it is switched off with the tool that creates one.
    const { name, permit: own } = step.delivery.tool;
    const permit = tool.profile.readOnly && own !== "allowWrites"
      ? recipe.create.delivery.tool.permit
      : own;
    const delivery = { ...step.delivery, tool: { name, permit } };
    const title = name === tool.name ? name : `${name} (${tool.name.replace(`${name} `, "")})`;
    return planner.case(
      `${label(title)} - ${what}`,
      planner.request("tools/call", { name, arguments: args }),
      { kind: "record", subject: { kind: "tool", name }, ...expect },
      deliveryFor(tool, { args, isOurs }, delivery, source, recipes),
    );
  };
  const canLook = kind.label.path.length > 0 && !!(recipe.get ?? recipe.list ?? recipe.search);
  const users = recipes.usersOf(kind);
  const sure = canLook
    ? users.filter((it) => !recipes.castOf(it).loose && !it.profile.readOnly)
    : [];
  const doing = (tool: Tool, step?: Step): RecordsSource["does"] =>
    step &&
    effectOf(tool, { args: step.args, isOurs: true, isGiven: false, renames: true }, recipes);

  const reads = users.filter((it) => it.profile.readOnly).map((tool) =>
    make(tool, `leaves our ${label(kind.noun)} unchanged`, recipes.step(tool), {
      test: "unchanged",
    }, {
      watch: tool.profile.tool.name === recipe.get?.delivery.tool.name ? "unread" : "read",
    })
  );
  const updates = sure.filter((it) => it.profile.effect === "update").flatMap((tool) =>
    changesBy(tool, kind, recipes).map(([place, args]) => {
      const step = recipes.step(tool, args);
      const expect = { test: "updated", field: plainName(place.name) } as const;
      return make(tool, `an update of '${label(place.name)}' lasts`, step, expect, {
        watch: "read",
        does: doing(tool, step),
      });
    })
  );
  const deletes = sure.map((tool) => {
    const step = recipes.step(tool);
    return doing(tool, step) === "deletes" && !recipe.archives &&
      make(tool, "what is deleted is gone", step, { test: "deleted" }, {
        watch: "read",
        does: "deletes",
      });
  });
  return folder({ name: `record: ${label(kind.noun)}` }, [
    canLook &&
    make(
      maker,
      "what is created can be read, listed and found",
      withForeignText(recipe.create, maker),
      { test: "created" },
    ),
    canLook && make(maker, "two creates give two records", recipe.create, { test: "distinct" }),
    ...reads,
    ...updates,
    ...deletes,
  ]);
}

/** A call that changes one text, best one that the record was created with, and one for its state. */
function changesBy(tool: Tool, kind: Kind, recipes: Recipes): [Place, JsonObject][] {
  const { byPlace } = recipes.ownCast(tool);
  const created = new Set(kind.maker.places.map(({ name }) => plainName(name)));
  const texts = tool.places.filter((it) =>
    /^(?:text|name)$/.test(String(byPlace.get(it.place))) &&
    (it.meaning === "prose" || pointerOf(it)?.key === "title" ||
      created.has(plainName(it.name)) && pointerOf(it)?.key === "name")
  );
  const text = texts.find((it) => created.has(plainName(it.name))) ??
    texts.find((it) => it.required);
  const state = tool.places.find((it) =>
    /^(?:new)?stat(?:us|e)$/.test(plainName(it.name)) && !it.given
  );
  const member = state?.flat.enum?.findLast((it) =>
    typeof it === "string" && !/delet|archiv|trash/i.test(it)
  );
  const holding = ({ path: [name] }: Place): JsonObject => ({
    ...tool.args,
    [name!]: tool.samples[name!],
  });
  // In set_task_handoff, the status is the handoff's.
  const isOfRecord = (place?: Place): boolean =>
    place !== undefined &&
    tool.noun.every((word) => kind.scope.has(word) || plainName(place.name).includes(word));
  return [
    ...text && isOfRecord(text) ? [[text, holding(text)] as [Place, JsonObject]] : [],
    ...member && isOfRecord(state)
      ? [[state, withValue(holding(state!), state!.path, member)] as [Place, JsonObject]]
      : [],
  ];
}

/** A create whose free texts go on after their marks in other alphabets. */
function withForeignText(create: Step, { places }: Tool): Step {
  let { args } = create;
  for (const place of places) {
    const value = valueAt(args, place.path);
    const isFree = place.meaning === "prose" || pointerOf(place)?.key === "title" ||
      place.name === "value";
    const longer = `${value} ${FOREIGN_TEXT}`;
    if (isFree && String(value).startsWith("mcp2postman") && fits(longer, place.flat)) {
      args = withValue(args, place.path, longer);
    }
  }
  return { ...create, args };
}
