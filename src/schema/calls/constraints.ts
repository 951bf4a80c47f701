import { canonical, type JsonObject } from "../../common/json.ts";
import { LIMITS } from "../../common/limits.ts";
import { propertySchema } from "../read/alternatives.ts";
import { type Arguments, type Call, validCall } from "./arguments.ts";
import { closingKeyword, EXTRA_NAME, violationsAt } from "./invalid_values.ts";
import { edgesAt } from "./edges.ts";
import { DEEPEST_PLACE, type Place, placesIn, type Probe } from "./places.ts";
import { inventsBeyond, partsOf, type Sample, withPart } from "../sample/sample.ts";
import type { Calls, CutReason, EdgeCall, InvalidCall, Violation } from "../types.ts";

/** The most valid edges of one tool, and the most violations. */
const CASES_PER_TOOL = 60;

/** A valid call that holds an attribute, from which that attribute's cases start. */
export type BaseCalls = Map<string, Call>;

/** Whether violations are exactly one, and that one is the expected rule or the union around it. */
export function breaksOnly(
  violations: Violation[] | undefined,
  keywords: string[],
  path: string[],
): boolean {
  if (violations?.length !== 1) return false;
  const found = violations[0]!;
  if (!found.path.every((key, index) => key === path[index])) return false;
  if (found.keyword === "anyOf") return true;
  return found.path.length === path.length && keywords.includes(found.keyword);
}

/** Works out the edge cases and the violations of one tool, within its budget. */
export class Constraints {
  constructor(
    readonly tool: Arguments,
    readonly control: Call,
    readonly bases: BaseCalls,
    readonly leftOut: Calls["leftOut"],
  ) {}

  /** Valid calls that reach each bound, member and branch. */
  edges(): EdgeCall[] {
    const { tool, control } = this;
    const sent = new Set([control, ...this.bases.values()].map((c) => canonical(c.sample.value)));
    const isNew = (args: Sample): boolean => sent.size < sent.add(canonical(args.value)).size;
    const edges = this.#cases(
      "valid edges",
      (place) => {
        const isGiven = tool.isGiven(place.path[0]!);
        return isGiven && tool.keepsGiven ? [] : edgesAt(place, tool.sampler, isGiven);
      },
      (args, { path: [name], flat }, { label }, changed): EdgeCall | "needless" | undefined => {
        // Giving a value must be enough to silence a refusal of made-up ones.
        if (tool.isGiven(name!) && partsOf(args).get(name!)!.invented) return "needless";
        if (tool.sampler.judge(flat, changed.value)?.length !== 0) return undefined;
        if (tool.judge(args.value as JsonObject, name)?.length !== 0) return undefined;
        if (!isNew(args)) return "needless";
        // What the attribute's own call already sends cannot be why this one is refused.
        const invented = inventsBeyond(args, this.bases.get(name!)!.sample);
        return { ...validCall(args, control), invented, label };
      },
    );
    for (const [index, flat] of tool.flats.length > 1 ? tool.flats.entries() : []) {
      const isWanted = flat !== control.flat && edges.length < CASES_PER_TOOL;
      const simplest = isWanted && tool.sampler.task(() => tool.simplest(flat));
      const call = simplest && tool.withGiven(simplest);
      const label = `alternative ${index + 1}`;
      if (isWanted && !call && tool.sampler.harm) this.#leaveOut(label, "harm");
      if (!call || !isNew(call.sample)) continue;
      if (tool.dropsGiven(call, control)) this.leftOut.push({ what: label, why: "given" });
      else edges.push({ ...validCall(call.sample, control), label });
    }
    return edges;
  }

  /** Calls that each break one rule. */
  violations(): InvalidCall[] {
    const { tool } = this;
    const violations = this.#cases(
      "violations",
      (place) => violationsAt(place, tool.sampler),
      (sample, place, { label, breaks }, changed): InvalidCall | undefined => {
        const { keyword, name } = breaks!;
        const below = name === undefined ? [] : [name];
        const path = [...place.path, ...below];
        // The validator knows `const` as an enum of one, and an enum may stand in for a type.
        const keywords = keyword === "const" || keyword === "type" ? [keyword, "enum"] : [keyword];
        const args = sample.value as JsonObject;
        // A union only says that no branch fits, so the branch itself must give the reason.
        const isProved = breaksOnly(tool.judge(args, path[0]), keywords, path) &&
          breaksOnly(tool.sampler.judge(place.flat, changed.value), keywords, below);
        return isProved ? { args, keyword, path, label } : undefined;
      },
    );
    return [...violations, ...this.#extraAttribute()];
  }

  #extraAttribute(): InvalidCall[] {
    const keyword = closingKeyword(this.control.flat);
    if (!keyword) return [];
    const args = { ...this.control.sample.value as JsonObject, [EXTRA_NAME]: true };
    const [path, label] = [[EXTRA_NAME], "extra attribute"];
    if (breaksOnly(this.tool.sampler.task(() => this.tool.judge(args)), [keyword], path)) {
      return [{ args, keyword, path, label }];
    }
    this.leftOut.push({ what: label, why: "unproved" });
    return [];
  }

  /** Takes one case from each attribute in turn, so that a large one cannot crowd out the rest. */
  #cases<T>(kind: string, probesAt: (place: Place) => Iterable<Probe>, prove: Prove<T>): T[] {
    const labels = new Set<string>();
    const sources = [...this.bases.keys()].map((name) => ({
      name,
      cases: this.#casesOf(name, probesAt, prove, labels),
      taken: [] as T[],
    }));
    const turns = [...sources];
    let room = CASES_PER_TOOL;
    for (const source of turns) {
      const next = this.tool.sampler.task(() => source.cases.next());
      if (next?.done) continue;
      if (next && room-- > 0) {
        source.taken.push(next.value);
        turns.push(source);
      } else this.#leaveOut(`further ${kind} of '${source.name}'`, "budget");
    }
    return sources.flatMap((source) => source.taken);
  }

  *#casesOf<T>(
    name: string,
    probesAt: (place: Place) => Iterable<Probe>,
    prove: Prove<T>,
    labels: Set<string>,
  ): Generator<T> {
    const base = this.bases.get(name)!;
    const cut = (): void =>
      this.#leaveOut(`what lies over ${DEEPEST_PLACE} levels deep in '${name}'`, "budget");
    const harmful = (shown: string): void => this.#leaveOut(`a form of '${shown}'`, "harm");
    const [schema, sample] = [propertySchema(base.flat, name), partsOf(base.sample).get(name)!];
    const { safety } = this.tool.sampler;
    // What the user gave is sent whatever it does, but a change to it is ours.
    const isUsersRisk = this.tool.isGiven(name) && safety.harmIn(sample.value, { schema, name });
    const attempt = (place: Place, probe: Probe): T | "needless" | "harm" | undefined => {
      let failure: "harm" | undefined;
      // A server may answer a value that it does not understand by using its default.
      if (probe.breaks && safety.hasHarmfulDefault(place)) return "harm";
      for (const changed of probe.samples!) {
        const whole = place.put(changed);
        const args = withPart(base.sample, name, whole);
        const fits = args.size <= LIMITS.sampleBytes || this.tool.isGiven(name);
        const outcome = fits ? prove(args, place, probe, changed) : undefined;
        if (!outcome) continue;
        if (outcome === "needless") return outcome;
        const harm = isUsersRisk
          ? safety.harmIn(changed.value, place)
          : safety.harmIn(whole.value, { schema, name });
        if (!harm) return outcome;
        failure = "harm";
      }
      return failure;
    };
    for (const place of placesIn(name, schema, sample, this.tool.sampler, cut, harmful)) {
      for (const probe of probesAt(place)) {
        if (labels.has(probe.label)) continue;
        const outcome = probe.samples && attempt(place, probe);
        if (!probe.samples) this.#leaveOut(probe.label, "budget");
        else if (outcome === "needless") continue;
        else if (outcome === "harm") this.#leaveOut(probe.label, "harm");
        else if (outcome) {
          labels.add(probe.label);
          yield outcome;
        } else if (!probe.optional && !(probe.breaks && place.inUnion)) {
          this.#leaveOut(probe.label, "unproved");
        }
      }
    }
  }

  readonly #reported = new Set<string>();

  #leaveOut(what: string, why: CutReason): void {
    if (!this.#reported.has(what)) this.leftOut.push({ what, why });
    this.#reported.add(what);
  }
}

/** Turns changed arguments into a case, if the validator agrees with the probe. */
type Prove<T> = (
  args: Sample,
  place: Place,
  probe: Probe,
  changed: Sample,
) => T | "needless" | undefined;
