import { messageOf } from "../../common/failure.ts";
import type { Json } from "../../common/json.ts";
import { LIMITS } from "../../common/limits.ts";
import { stepsTaken, takeSteps } from "../../common/allowance.ts";
import { alternativesOf } from "../read/alternatives.ts";
import { arraysFor, nestedObjectsFor, type Supply } from "./containers.ts";
import { isRounded } from "./numbers.ts";
import type { Safety } from "./safety.ts";
import type { Harm } from "../../engine/wording/harm.ts";
import type { Sample } from "./sample.ts";
import { isSpelledAsText, offeredBy, scalarsFor } from "./scalars.ts";
import { appliedBy, reachable, type Schema } from "../read/schema.ts";
import type { Compile, Violation } from "../types.ts";

const STEPS_PER_TASK = 25_000;
const STEPS_PER_TOOL = 250_000;
const MOST_REFUSED_IN_A_ROW = 400;
const DEEPEST_SAMPLE = 40;

/** Why a sample that is too large was not made. */
export const TOO_LARGE = `it would pass the limit of ${LIMITS.sampleBytes / 1024} KiB for a sample`;

const TOO_MANY_DIGITS = "its enum holds only integers beyond 2^53, which --values must give";

// What a schema without a type is meant to be, going by its keywords.
const IMPLIED_TYPES: [string, (keyof Schema)[]][] = [
  ["object", ["properties", "required", "additionalProperties", "minProperties"]],
  ["array", ["items", "prefixItems", "contains", "minItems"]],
  ["number", ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]],
];
const ANY_TYPES = ["string", "number", "boolean", "object", "array", "null"];

class OutOfSteps extends Error {}

/** Makes and proves the values of one tool, within a fixed amount of work. */
export class Sampler implements Supply {
  /** The first obstacle that the latest task met, as a clause. */
  obstacle: string | undefined;
  /** The harm for which the latest task last went without a sample. */
  harm: Harm | undefined;

  readonly #lastStep = stepsTaken() + STEPS_PER_TOOL;
  #lastStepOfTask = this.#lastStep;
  readonly #firsts = new Map<Schema, Map<string, Sample>>();
  /** The schemas whose sample is being made. Meeting one again ends the recursion. */
  readonly #open = new Set<Schema>();

  constructor(readonly compile: Compile, readonly safety: Safety) {}

  /** Runs one piece of work. Undefined when it takes too many steps. */
  task<T>(work: () => T): T | undefined {
    this.obstacle = this.harm = undefined;
    this.#lastStepOfTask = Math.min(this.#lastStep, stepsTaken() + STEPS_PER_TASK);
    try {
      return work();
    } catch (error) {
      this.obstacle ??= error instanceof OutOfSteps ? "it takes too many steps" : messageOf(error);
      return undefined;
    }
  }

  /** The rules that a value breaks. Undefined when the validator cannot tell. */
  judge(schema: Schema, value: Json, size = 0): Violation[] | undefined {
    const width = alternativesOf(schema)[0]?.properties?.size ?? 0;
    this.#spend(1 + size / 256 + width / 8);
    try {
      return this.compile(schema)(value);
    } catch (error) {
      this.obstacle ??= messageOf(error);
      return undefined;
    }
  }

  /** Whether a sample is proved valid, and is within the size limit. */
  accepts(schema: Schema, { value, size }: Sample): boolean {
    if (size <= LIMITS.sampleBytes) return this.judge(schema, value, size)?.length === 0;
    this.obstacle ??= TOO_LARGE;
    return false;
  }

  /** The best valid sample for a schema. `name` is that of the property that it is for. */
  first(schema: Schema, name: string): Sample | undefined {
    const known = this.#firsts.get(schema)?.get(name);
    if (known) return known;
    const sample = this.#next(schema, name, this.#candidates(schema, name));
    if (sample) this.#firsts.set(schema, (this.#firsts.get(schema) ?? new Map()).set(name, sample));
    return sample;
  }

  /** Valid samples for a schema, best first. */
  *all(schema: Schema, name: string): Generator<Sample> {
    const candidates = this.#candidates(schema, name);
    for (let sample; (sample = this.#next(schema, name, candidates));) yield sample;
  }

  #next(schema: Schema, name: string, candidates: Iterator<Sample>): Sample | undefined {
    this.#spend(1);
    if (this.#open.has(schema) || this.#open.size > DEEPEST_SAMPLE) return undefined;
    this.#open.add(schema);
    try {
      let harm: Harm | undefined;
      for (let tried = 0; tried < MOST_REFUSED_IN_A_ROW; tried++) {
        const { done, value } = candidates.next();
        if (done) break;
        if (!this.accepts(schema, value)) continue;
        const found = this.safety.harmIn(value.value, { schema, name });
        if (!found) return value;
        harm ??= found;
      }
      this.harm = harm ?? this.harm;
      return undefined;
    } finally {
      this.#open.delete(schema);
    }
  }

  *#candidates(schema: Schema, name: string): Generator<Sample> {
    const flats = alternativesOf(schema);
    if (flats.length === 0) this.obstacle ??= whyBroken(schema);
    // A value that passes only by another branch may break that branch's format unnoticed.
    const within = (flat: Schema, samples: Generator<Sample>): IteratorObject<Sample> =>
      flats.length === 1
        ? samples
        : samples.take(MOST_REFUSED_IN_A_ROW).filter((one) => this.accepts(flat, one));
    for (const flat of flats) {
      if (flat.enum?.every(isRounded)) this.obstacle ??= TOO_MANY_DIGITS;
      const offers = flat.default !== undefined || flat.examples || flat.enum;
      if (offers) yield* within(flat, offeredBy(flat, name, this.safety));
    }
    if (flats.length === 1 && flats[0]!.type?.length === 1 && !flats[0]!.enum) {
      return yield* this.#madeUp(flats[0]!, flats[0]!.type[0]!, name);
    }
    const sources = flats.flatMap((flat) => typesToTry(flat).map((type) => ({ flat, type })));
    // Beside a number or a switch, text is often only a way to spell one. Null tests least of all.
    const isSpelling = flats.some(isSpelledAsText);
    const rank = (type: string): number => type === "null" ? 2 : +(type === "string" && isSpelling);
    sources.sort((left, right) => rank(left.type) - rank(right.type));
    // Each source gets a turn before any gets its next, or the first could use up every try.
    const turns = sources.map(({ flat, type }) => within(flat, this.#madeUp(flat, type, name)));
    for (const turn of turns) {
      const { done, value } = turn.next();
      if (done) continue;
      yield value;
      turns.push(turn);
    }
  }

  #madeUp(flat: Schema, type: string, name: string): Generator<Sample> {
    const least = type === "string" ? flat.minLength : type === "array" ? flat.minItems : 0;
    if ((least ?? 0) > LIMITS.sampleBytes / 2) this.obstacle ??= TOO_LARGE;
    if (type === "object") return nestedObjectsFor(flat, this);
    return type === "array" ? arraysFor(flat, name, this) : scalarsFor(flat, type, name);
  }

  #spend(steps: number): void {
    takeSteps(steps);
    if (stepsTaken() > this.#lastStepOfTask) throw new OutOfSteps();
  }
}

function typesToTry(flat: Schema): string[] {
  if (flat.enum) return [];
  if (flat.type) return flat.type;
  const implied = IMPLIED_TYPES.find(([, keywords]) => keywords.some((key) => key in flat))?.[0];
  return implied ? [implied, ...ANY_TYPES.filter((type) => type !== implied)] : ANY_TYPES;
}

/** Why a schema, or one that it applies, cannot be used. */
export function whyBroken(schema: Schema): string | undefined {
  for (const { broken } of reachable([schema], appliedBy)) if (broken) return broken;
  return undefined;
}
