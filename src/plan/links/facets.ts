/** Takes a tool that does several things, as notes(action, id) does, for one tool for each. */
import { asObject, asString, getOwn, type JsonObject } from "../../common/json.ts";
import { wordsOf } from "../../common/text.ts";
import type { Case } from "../../engine/model/case.ts";
import { choosesAction } from "../../engine/wording/actions.ts";
import { EFFECTS } from "../../engine/wording/effects.ts";
import { IDS, NAMES, termsOf } from "../../engine/wording/keys.ts";
import { pagingRole } from "../../engine/wording/paging.ts";
import { textHint } from "../../engine/wording/text_hints.ts";
import { choosesType } from "../../engine/wording/writing.ts";
import { attributeSchema } from "./attributes.ts";
import { argumentsOf } from "./bindings.ts";
import { type KeyArgument, keyArguments } from "./key_arguments.ts";
import { type Profile, profilesOf, readName } from "./profile.ts";

const MOST_FACETS = 32;
/** A number with a greater maximum is no rating, and may be a key. */
const SMALL = 100;

/** One thing that a tool does, to one kind of record. */
export interface Facet {
  /** What a tool that did only this would be called. */
  name: string;
  /** That of such a tool, under the name of the real one. */
  profile: Profile;
  /** The values that choose it. */
  choice: JsonObject;
  /** The optional attributes that it cannot do without. */
  implied: string[];
  /** A value for each attribute, but for an id that it may ignore. */
  samples: JsonObject;
  /** The planned cases that choose it. */
  cases: Case[];
}

/** The facets of a tool, if it has any. Its cases, the control first, are told so. */
export function facetsOf(profile: Profile, cases: Case[]): Facet[] {
  const samples = { ...cases[0]!.shared, ...argumentsOf(cases[0]!) };
  const membersOf = (name: string): string[] =>
    attributeSchema(profile.tool, name).flat.enum?.filter((it) => typeof it === "string") ?? [];
  const choosers = Object.keys(samples).filter((it) => membersOf(it).length > 1);
  const isRequired = (name: string): boolean => attributeSchema(profile.tool, name).required;
  const types = choosers.filter(choosesType);
  const type = types.find(isRequired);
  const action = /^(?:create|update|delete)$/.test(profile.effect) && profile.noun.length > 0
    ? undefined
    : choosers.find((it) => isRequired(it) && choosesAction(it));
  const hasBareId = profile.keys.some((it) => it.required && it.bare && IDS.has(it.key));
  // In delete_item(type, id), the id is an item's, whatever its type.
  const namesKind = profile.noun.length === 1 &&
    (EFFECTS.get(profile.verb ?? "") ?? "list") !== "list";
  if (action === undefined && (type === undefined || !hasBareId || namesKind)) return [];

  const actions = action === undefined ? [""] : membersOf(action);
  const kinds = type === undefined ? [""] : membersOf(type);
  if (actions.length * kinds.length > MOST_FACETS) return [];
  // In manage_container(container_type), the type says what is managed.
  const noun = profile.noun.filter((it) =>
    !/^manage/.test(it) && !termsOf(type ?? "").includes(it)
  );
  const facets = actions.flatMap((verb) =>
    kinds.map((kind): Facet => {
      const choice = { ...action && { [action]: verb }, ...type && { [type]: kind } };
      const found = action === undefined
        ? ofKind(profile, kind, noun)
        : ofAction(profile, { verb, kind, actions, kinds }, noun, samples);
      // With another type, our record's id may be that of somebody's record.
      const isChosen = (args: JsonObject): boolean =>
        Object.entries(choice).every(([name, value]) => getOwn(args, name) === value) &&
        types.every((it) =>
          it === type || found.profile.readOnly || !Object.hasOwn(args, it) ||
          found.profile.effect === "create"
        );
      const { keys, noun: own } = found.profile;
      const ignored = keys.filter((it) => !it.required && IDS.has(it.key) && isOwnKey(it, own));
      const kept = Object.entries(samples).filter(([name]) =>
        !ignored.some(({ into }) => into[0] === name)
      );
      return {
        ...found,
        choice,
        samples: { ...Object.fromEntries(kept), ...choice },
        cases: cases.filter((it) => isChosen(argumentsOf(it))),
      };
    })
  );
  // A calculator also has operations, but none is about a record.
  const hasRecords = facets.some(({ profile: { effect, keys, noun } }) =>
    /^(?:get|update|delete)$/.test(effect) && keys.some((it) => it.required && isOwnKey(it, noun))
  );
  if (action === undefined) return facets;
  if (!hasRecords) return [];
  for (const { expect } of cases) if (expect.kind === "success") expect.byAction = true;
  return facets;
}

type Found = Pick<Facet, "name" | "profile" | "implied">;

/** The action and the type of one facet, among all that its tool has. */
interface Chosen {
  verb: string;
  kind: string;
  actions: string[];
  kinds: string[];
}

function ofKind(profile: Profile, kind: string, rest: string[]): Found {
  // A name of one word, such as advance, is a verb.
  const noun = [...termsOf(kind), ...wordsOf(profile.tool.name).length > 1 ? rest : []];
  const keys = keyArguments(profile.tool.inputSchema, noun, profile.effect);
  return { name: `${profile.tool.name} ${kind}`, profile: { ...profile, noun, keys }, implied: [] };
}

function ofAction(base: Profile, chosen: Chosen, noun: string[], samples: JsonObject): Found {
  const { tool } = base;
  const { verb, kind } = chosen;
  const isWholeName = readName(verb).verb !== undefined && readName(verb).noun.length > 0;
  const name = [verb, ...kind || isWholeName ? [kind] : noun].flatMap(wordsOf).join("_");
  const profileWith = (inputSchema: JsonObject): Profile => {
    const annotations = base.readOnly ? { readOnlyHint: true } : {};
    // Its own schema offers every action, and so would make each a writer.
    const properties = Object.entries(asObject(inputSchema.properties))
      .filter(([it]) => !choosesAction(it));
    const narrow = { ...inputSchema, properties: Object.fromEntries(properties) };
    const [alone] = profilesOf([{ name, annotations, inputSchema: narrow }]);
    const takesListedKeys = alone!.takesListedKeys && (base.takesListedKeys || !base.readOnly);
    return { ...alone!, takesListedKeys, tool: { ...tool, inputSchema } };
  };
  const schema = asObject(tool.inputSchema);
  const loose = profileWith(schema);
  const implied = Object.keys(samples).filter((it) =>
    !attributeSchema(tool, it).required && isImplied(it, loose, chosen, samples)
  );
  const required = [...Array.isArray(schema.required) ? schema.required : [], ...implied];
  return { name, profile: profileWith({ ...schema, required }), implied };
}

/** A schema cannot say what each action needs, but a description often does. */
function isImplied(name: string, profile: Profile, chosen: Chosen, samples: JsonObject): boolean {
  const { effect, keys, noun, tool } = profile;
  const { flat } = attributeSchema(tool, name);
  const text = asString(
    asObject(getOwn(asObject(asObject(tool.inputSchema).properties), name))
      .description,
  ) ?? "";
  const said = ` ${termsOf(text).join(" ")} `;
  const isSaid = (member: string): boolean => said.includes(` ${termsOf(member).join(" ")} `);
  const isForKind = isSaid(chosen.kind) || !chosen.kinds.some(isSaid);
  const own = keys.filter((it) => it.into.length === 1 && isOwnKey(it, noun));
  const key = own.find((it) => IDS.has(it.key)) ?? own[0];
  if (name === key?.into[0] && effect !== "create") {
    if (/required|needed/i.test(text) && chosen.actions.some(isSaid)) return isSaid(chosen.verb);
    // Given an id, "clear" and "delete_completed" would still act on everything.
    const isCreated = chosen.actions.map((it) => readName(it)).some((it) =>
      /^(?:create|add)$/.test(it.verb ?? "") && it.noun.join() === noun.join()
    );
    return /^(?:get|update|delete)$/.test(effect) && profile.verb !== "count" &&
      (wordsOf(chosen.verb).length === 1 || isCreated && !readName(chosen.verb).isPlural);
  }
  if (own.some((it) => it.into[0] === name && !NAMES.has(it.key))) return false;
  if (/required|needed/i.test(text) && isSaid(chosen.verb) && isForKind) return true;
  if (effect === "update") return /^(?:version|revision)$/.test(name);
  if (effect !== "create" || flat.default !== undefined) return false;
  // What the schema spells out is safe to send, and may be needed.
  if (flat.enum || flat.maximum !== undefined && flat.maximum <= SMALL && !pagingRole(name)) {
    return !/mode|format|strategy/i.test(name);
  }
  return typeof samples[name] === "string" && !flat.format &&
    (own.some((it) => it.into[0] === name) || name === "value" ||
      textHint(name).kind === "prose" && !/query|search/i.test(name));
}

function isOwnKey(it: KeyArgument, noun: string[]): boolean {
  return it.key !== "" && (it.bare || it.noun === noun.at(-1));
}
