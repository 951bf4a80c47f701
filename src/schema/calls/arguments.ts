import { getOwn, type JsonObject } from "../../common/json.ts";
import { LIMITS } from "../../common/limits.ts";
import type { Harm } from "../../engine/wording/harm.ts";
import { alternativesOf, hasName, propertySchema } from "../read/alternatives.ts";
import { completed, objectsFor, type Supply } from "../sample/containers.ts";
import {
  objectOf,
  type Parts,
  partsOf,
  type Sample,
  sizeAsMember,
  withPart,
} from "../sample/sample.ts";
import { type Sampler, TOO_LARGE, whyBroken } from "../sample/sampler.ts";
import type { Schema } from "../read/schema.ts";
import type { ValidCall, Violation } from "../types.ts";

/** Valid arguments, and the alternative of the input schema that they follow. */
export interface Call {
  flat: Schema;
  sample: Sample;
}

// With none of these, a call is valid exactly when each attribute is, and the required are there.
const CROSS_ATTRIBUTE_KEYWORDS = [
  "ref",
  "allOf",
  "anyOf",
  "oneOf",
  "not",
  "if",
  "enum",
  "dependentSchemas",
  "minProperties",
  "maxProperties",
  "propertyNames",
] as const;

const MOST_VARIATIONS = 100;

const HARMS: Record<Harm, string> = {
  host: "names a real host, so --values must give one",
  file: "names a file that is not ours, so --values must give one",
  statement: "may be a statement that writes, so --values must give one",
  action: "asks for a change",
};

/** Puts together and proves whole sets of arguments for one input schema. */
export class Arguments {
  /** The alternatives of the schema, those that fit the given values best first. */
  readonly flats: Schema[];
  /** Whether a proof for one attribute is a proof for the call. */
  readonly isPlain: boolean;
  /** The attribute that is waiting for a sample, or last went without one. */
  #seeking: string | undefined;

  /** Samples, with the user's values in place of made-up ones. */
  readonly #samples: Omit<Supply, "safety"> = {
    first: (schema, name) => {
      this.#seeking = name;
      const sample = this.#givenSample(name) ?? this.sampler.first(schema, name);
      if (sample) this.#seeking = undefined;
      return sample;
    },
    all: (schema, name) => {
      const given = this.#givenSample(name);
      return given ? [given] : this.sampler.all(schema, name);
    },
  };

  readonly #supply: Supply;

  constructor(
    readonly root: Schema,
    readonly given: JsonObject,
    readonly keepsGiven: boolean,
    readonly sampler: Sampler,
  ) {
    this.#supply = { ...this.#samples, safety: sampler.safety };
    this.isPlain = CROSS_ATTRIBUTE_KEYWORDS.every((keyword) => root[keyword] === undefined);
    const fit = (flat: Schema): number =>
      Object.keys(given).filter((name) => hasName(flat, name)).length +
      (flat.required ?? []).filter((name) => this.isGiven(name)).length;
    this.flats = alternativesOf(root).filter((flat) => flat.type?.includes("object") !== false)
      .sort((left, right) => fit(right) - fit(left));
  }

  /** Whether the user gave the value of an attribute. */
  isGiven(name: string): boolean {
    return getOwn(this.given, name) !== undefined;
  }

  #givenSample(name: string): Sample | undefined {
    const value = getOwn(this.given, name);
    // The limit on size is for what is made up.
    return value === undefined ? undefined : { value, invented: false, size: 0 };
  }

  /** The simplest valid call, or why there is none. */
  bare(): Call | string {
    let reason = whyBroken(this.root);
    for (const flat of this.flats) {
      const call = this.sampler.task(() => this.simplest(flat));
      if (call) return call;
      const subject = this.#seeking === undefined ? "call" : `value for '${this.#seeking}'`;
      const { obstacle, harm } = this.sampler;
      if (harm) reason ??= `every valid ${subject} ${HARMS[harm]}`;
      reason ??= `no valid ${subject} was found${obstacle ? `: ${obstacle}` : ""}`;
    }
    return reason ?? "its input schema accepts no object";
  }

  /** A call with the optional attributes that the user gave values, as far as they fit it. */
  withGiven(call: Call): Call {
    const { flat, sample } = call;
    const additions = Object.keys(this.given).filter((name) => !partsOf(sample).has(name))
      .flatMap((name) => this.sampler.task(() => this.#extended(call, name)) ?? []);
    return additions.length > 0 ? { flat, sample: this.merged(call, additions) } : call;
  }

  /** Whether a call lacks a given value that the control holds, and that has to be kept. */
  dropsGiven(call: Call, control: Call): boolean {
    return this.keepsGiven && Object.keys(this.given)
      .some((name) => partsOf(control.sample).has(name) && !partsOf(call.sample).has(name));
  }

  /** The simplest valid call of one alternative that holds the given members. */
  simplest(flat: Schema, members: Parts = new Map()): Call | undefined {
    const parts = completed(flat, members, this.#supply);
    if (!parts) return undefined;
    if (this.isPlain) return this.#proved(flat, objectOf(parts));
    let tried = 0;
    for (const sample of objectsFor(flat, parts, this.#supply)) {
      const call = this.#proved(flat, sample);
      if (call || ++tried === MOST_VARIATIONS) return call;
    }
    return undefined;
  }

  /** A valid call with an optional attribute: the control and it, or else another alternative. */
  including(name: string, control: Call): Call | undefined {
    if (this.isPlain) return this.#extended(control, name);
    const flats = [...new Set([control.flat, ...this.flats])].filter((it) => hasName(it, name));
    for (const flat of flats.length > 0 ? flats : [control.flat]) {
      const start = flat === control.flat ? control : { flat, sample: objectOf(new Map()) };
      const call = this.#extended(start, name);
      if (call) return call;
    }
    return undefined;
  }

  /** A valid call of the same alternative with one more attribute, and whatever that needs. */
  #extended({ flat, sample }: Call, name: string): Call | undefined {
    const schema = this.isPlain ? this.root : flat;
    const part = this.#supply.first(propertySchema(schema, name), name);
    if (!part) return undefined;
    if (this.isPlain) return this.#proved(schema, withPart(sample, name, part));
    const call = this.simplest(flat, new Map(partsOf(sample)).set(name, part));
    return call?.sample.parts?.has(name) ? call : undefined;
  }

  /** The control with as many of the other calls' attributes as are valid together. */
  merged(control: Call, others: Call[]): Sample {
    let { size } = control.sample;
    const parts = new Map(partsOf(control.sample));
    for (const other of others) {
      const before = size;
      const added: string[] = [];
      partsOf(other.sample).forEach((part, name) => {
        if (parts.has(name)) return;
        parts.set(name, part);
        added.push(name);
        size += sizeAsMember(name, part);
      });
      const isValid = this.isPlain
        ? size <= LIMITS.sampleBytes
        : this.sampler.task(() => this.#proved(control.flat, objectOf(parts)));
      if (isValid) continue;
      for (const name of added) parts.delete(name);
      size = before;
    }
    return objectOf(parts);
  }

  #proved(flat: Schema, sample: Sample): Call | undefined {
    if (sample.size > LIMITS.sampleBytes) this.sampler.obstacle ??= TOO_LARGE;
    else if (this.isPlain || this.judge(sample.value as JsonObject)?.length === 0) {
      return { flat, sample };
    }
    return undefined;
  }

  /** The rules that a call breaks, when it differs from a valid one only in the value of `changed`. */
  judge(args: JsonObject, changed?: string): Violation[] | undefined {
    if (changed === undefined || !this.isPlain) return this.sampler.judge(this.root, args);
    const value = getOwn(args, changed)!;
    const schema = propertySchema(this.root, changed);
    return this.sampler.judge(schema, value)
      ?.map((violation) => ({ ...violation, path: [changed, ...violation.path] }));
  }
}

/** Valid arguments as a call, described by how they differ from the control's, if there is one. */
export function validCall(sample: Sample, control?: Call): ValidCall {
  const call: ValidCall = { args: sample.value as JsonObject, varies: [], invented: false };
  const shared = control && partsOf(control.sample);
  partsOf(sample).forEach((part, name) => {
    if (shared?.get(name)?.value === part.value) return;
    call.varies.push(name);
    call.invented ||= part.invented;
  });
  return call;
}
