import { isObject, type Json, type JsonObject } from "../../common/json.ts";
import { asksForChange } from "../../engine/wording/actions.ts";
import { isPlaceToSave, ownFileLike } from "../../engine/wording/files.ts";
import { type Harm, harmIn, isWrittenTo } from "../../engine/wording/harm.ts";
import { hostKindOf, withReservedHosts } from "../../engine/wording/reserved_hosts.ts";
import { looksLikeWriting } from "../../engine/wording/statements.ts";
import { settingThatWrites } from "../../engine/wording/switches.ts";
import type { Argument } from "../../engine/wording/words.ts";
import { allowedTypes, alternativesOf } from "../read/alternatives.ts";
import type { Schema } from "../read/schema.ts";
import { branchFor, type Field, partOf, propertyOf } from "./fields.ts";

/** How far below an attribute its defaults and required members are searched. */
const DEEPEST_SEARCH = 3;

/** The words of a command may each be harmless: `["branch", "-D", "main"]`. */
function isCommandLine(value: Json): value is string[] {
  return Array.isArray(value) && value.every((it) => typeof it === "string") &&
    value.slice(1).some((it) => /^--?[a-z]/i.test(it));
}

/** Decides what may be sent to one tool. Nothing that the user gave is judged here. */
export class Safety {
  readonly #overridden = new Map<Schema, string[]>();

  /** `tool` is the tool's name and description. With `readOnly`, no call may change anything. */
  constructor(readonly readOnly: boolean, readonly tool: string) {}

  /** The harm that a value could do, at any depth, and that this tool's calls must not risk. */
  harmIn(value: Json, field: Field): Harm | undefined {
    const argument = this.#argument(field);
    if (this.readOnly && this.#isMisread(value, field, argument)) return "action";
    if (typeof value === "object" && value !== null) {
      if (this.readOnly && isObject(value) && this.#hasWritingKeys(value, field)) return "action";
      if (isCommandLine(value) && looksLikeWriting(value.join(" "), field.name)) return "statement";
      for (const [key, part] of Object.entries(value)) {
        const harm = this.harmIn(part ?? null, partOf(field, value, key));
        if (harm) return harm;
      }
      return undefined;
    }
    const harm = harmIn(value, argument);
    if (this.readOnly || !harm) return harm;
    // A tool that may write is tried with each choice that it offers, but is sent to no real host.
    const isOffered = argument.members
      ? harm !== "host" || !hostKindOf(argument)
      : harm === "action";
    return isOffered ? undefined : harm;
  }

  /** A default or an example, with our own hosts and places to write. The same value if it has none. */
  madeOurOwn(value: Json, field: Field): Json {
    if (typeof value === "string") {
      const argument = this.#argument(field);
      if (value !== "" && isWrittenTo(value, argument)) return ownFileLike(value);
      return withReservedHosts(value, hostKindOf(argument));
    }
    if (typeof value !== "object" || value === null) return value;
    const before = Object.entries(value);
    const after = before.map(([key, part]): [string, Json] => [
      key,
      this.madeOurOwn(part ?? null, partOf(field, value, key)),
    ]);
    if (after.every(([, part], index) => part === before[index]![1])) return value;
    return Array.isArray(value) ? after.map(([, part]) => part) : Object.fromEntries(after);
  }

  /** Whether an optional attribute is better not sent: it is, or needs, a place to save to or a change. */
  withholds(field: Field, depth = 0): boolean {
    if (!this.readOnly || depth > DEEPEST_SEARCH || this.hasHarmfulDefault(field)) return false;
    const argument = this.#argument(field);
    const types = allowedTypes(field.schema) ?? ["string"];
    if (types.includes("boolean")) return false;
    if (asksForChange(field.name)) return true;
    if (types.includes("string") && !argument.members) return isPlaceToSave(argument);
    const flats = alternativesOf(field.schema).filter((flat) => flat.type?.join() !== "null");
    return flats.length > 0 && flats.every((flat) => {
      const needed = flat.required?.map((name) => propertyOf(flat, name)) ??
        (flat.items ? [{ ...argument, schema: flat.items }] : []);
      return needed.some((inner) => this.withholds(inner, depth + 1));
    });
  }

  /** Whether the server would do harm if this were left out, null or not understood. */
  hasHarmfulDefault(field: Field, depth = 0): boolean {
    if (!this.readOnly || depth > DEEPEST_SEARCH) return false;
    return alternativesOf(field.schema).some((flat) =>
      this.#defaultHarms(flat.default, field) || this.overridden(flat, depth + 1).length > 0
    );
  }

  /** The properties of a flat object schema that every call sets, because their defaults do harm. */
  overridden(flat: Schema, depth = 0): string[] {
    if (!this.readOnly || !flat.properties) return [];
    let names = this.#overridden.get(flat);
    if (names) return names;
    // A recursive schema meets this entry, and ends there.
    this.#overridden.set(flat, []);
    names = [...flat.properties.keys()]
      .filter((name) => this.hasHarmfulDefault(propertyOf(flat, name), depth));
    this.#overridden.set(flat, names);
    return names;
  }

  /** The host that a server turns to by itself is its own affair. */
  #defaultHarms(value: Json | undefined, field: Field): boolean {
    if (typeof value !== "object" || value === null) {
      const argument = this.#argument(field);
      const harm = value === undefined ? undefined : harmIn(value, argument);
      return harm !== undefined && harm !== "host";
    }
    return Object.entries(value).some(([key, part]) =>
      asksForChange(key) && Boolean(part) || this.#defaultHarms(part, partOf(field, value, key))
    );
  }

  /** A server that does not validate takes anything for a switch that is on, and nothing for its default. */
  #isMisread(value: Json, field: Field, argument: Argument): boolean {
    if (value === null || value === "") return this.hasHarmfulDefault(field);
    return typeof value !== "boolean" && allowedTypes(field.schema)?.includes("boolean") === true &&
      settingThatWrites(argument) !== undefined;
  }

  #hasWritingKeys(value: JsonObject, field: Field): boolean {
    const flat = branchFor(value, field.schema);
    return this.overridden(flat).some((name) => !Object.hasOwn(value, name)) ||
      Object.keys(value).some((name) =>
        flat.required?.includes(name)
          ? asksForChange(name) && typeof value[name] !== "boolean"
          : this.withholds(propertyOf(flat, name))
      );
  }

  #argument({ schema, name, description }: Field): Argument {
    const flats = alternativesOf(schema);
    const isClosed = flats.some((flat) => flat.enum) &&
      flats.every((flat) => flat.enum || flat.type?.includes("string") === false);
    return {
      name,
      description: flats.find((flat) => flat.description)?.description ?? description,
      format: flats[0]?.format,
      members: isClosed ? flats.flatMap((flat) => flat.enum ?? []) : undefined,
      tool: this.tool,
      toolWrites: !this.readOnly,
    };
  }
}
