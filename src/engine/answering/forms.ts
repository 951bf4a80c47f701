import { asArray, asObject, asString, type Json, type JsonObject } from "../../common/json.ts";
import { FORMATS } from "../wording/formats.ts";
import {
  asksConsent,
  asksSecret,
  mayAskLeave,
  namesRecord,
  saysYes,
  speaksOfDestroying,
} from "../wording/forms.ts";
import { harmIn } from "../wording/harm.ts";
import { numberHint } from "../wording/number_hints.ts";
import { harmlessSwitch } from "../wording/switches.ts";
import { sampleText } from "../wording/text_hints.ts";

/** One field of a form. */
export interface Field {
  name: string;
  description?: string;
  required: boolean;
  schema: JsonObject;
  /** Its type, or the first one of a union. */
  type?: Json;
  /** What may be chosen, for a field of one choice or of several. */
  members?: Json[];
}

/** The fields of the form in the params of `elicitation/create`. */
export function fieldsOf({ requestedSchema }: JsonObject): Field[] {
  const { properties, required } = asObject(requestedSchema);
  return Object.entries(asObject(properties)).map(([name, value]) => {
    const schema = asObject(value);
    const { enum: plain, oneOf, anyOf } = asObject(schema.items ?? schema);
    const titled = asArray(oneOf ?? anyOf).flatMap((it) => asString(asObject(it).const) ?? []);
    const members = [...asArray(plain), ...titled];
    return {
      name,
      description: asString(schema.description),
      required: asArray(required).includes(name),
      schema,
      type: schema.type ?? asObject(asArray(schema.anyOf)[0]).type,
      members: members.length > 0 ? members : undefined,
    };
  });
}

/** Whether a form asks for leave to go ahead, and not only for data. */
export function isConfirmation(form: JsonObject, toolWrites: boolean): boolean {
  const fields = fieldsOf(form);
  const [message, names] = [String(form.message), fields.map(({ name }) => name)];
  if (fields.every(isYesOrNo)) return true;
  if ([message, ...names].some((it) => asksConsent(it) || speaksOfDestroying(it))) return true;
  // Many servers write on any accepted form, whatever its fields say.
  return toolWrites &&
    (fields.some((it) => it.required && isYesOrNo(it)) || mayAskLeave(message, names));
}

/** The given values that a form has fields for, and its defaults for the rest. */
export function withDefaults(form: JsonObject, given: JsonObject): JsonObject {
  return Object.fromEntries(
    fieldsOf(form).map(({ name, schema }) => [
      name,
      Object.hasOwn(given, name) ? given[name] : schema.default,
    ]),
  );
}

/** Harmless content for a form. None when a required field has no harmless value. */
export function filled(form: JsonObject, toolWrites: boolean): JsonObject | undefined {
  const fields = fieldsOf(form);
  const allOptional = fields.every((it) => !it.required && it.schema.default === undefined);
  const entries: [string, Json][] = [];
  for (const field of fields) {
    const { name, required, schema } = field;
    const decides = fields.every((it) => it === field || required && !it.required);
    const agrees = isYesOrNo(field) && (decides || asksConsent(name));
    if (!agrees && !required && !allOptional && schema.default === undefined) continue;
    const value = agrees ? yesOf(field) ?? true : harmlessValue(field, toolWrites);
    if (value !== undefined) entries.push([name, value]);
    else if (required) return undefined;
  }
  return Object.fromEntries(entries);
}

function isYesOrNo(field: Field): boolean {
  return field.type === "boolean" || yesOf(field) !== undefined;
}

function yesOf({ members, schema }: Field): Json | undefined {
  return schema.type === "array" ? undefined : members?.find((it) => saysYes(String(it)));
}

function harmlessValue(field: Field, toolWrites: boolean): Json | undefined {
  const { name, schema, members } = field;
  if (asksSecret(name) || (toolWrites && namesRecord(name))) return undefined;
  const isHarmless = (value: Json | undefined): boolean =>
    value !== undefined && [value].flat().every((it) => !harmIn(it, { ...field, toolWrites }));
  const choices = members?.filter(isHarmless);
  const fewest = Number(schema.minItems ?? 1);
  const made = schema.type === "array"
    ? [choices && choices.length >= fewest ? choices.slice(0, fewest) : undefined]
    : choices ?? samplesOf(field);
  return [schema.default, ...made].find(isHarmless);
}

function samplesOf({ name, description, schema, type }: Field): Json[] {
  const { format, minimum, maximum, minLength, maxLength } = schema;
  if (type === "boolean") return [harmlessSwitch(name) ?? false, true];
  if (type === "number" || type === "integer") {
    const least = Math.max(numberHint(name, description).sample, Number(minimum ?? -Infinity));
    const most = Number(maximum ?? Infinity);
    return [
      type === "number" ? Math.min(least, most) : Math.min(Math.ceil(least), Math.floor(most)),
    ];
  }
  const known = Object.entries(FORMATS).find(([key]) => key === format);
  const text = known?.[1].samples[0] ?? sampleText(name, description);
  const padded = text.padEnd(Math.min(Number(minLength ?? 0), 10_000), "a");
  return [padded.slice(0, Number(maxLength ?? Infinity))];
}
