import { isObject } from "../../common/json.ts";
import { alternativesOf, itemSchema, namesIn, propertySchema } from "../read/alternatives.ts";
import { spareNames } from "../sample/containers.ts";
import { partsOf, type Sample, withPart } from "../sample/sample.ts";
import type { Sampler } from "../sample/sampler.ts";
import { isSpelledAsText } from "../sample/scalars.ts";
import { isNothing, type Schema, schemaOf } from "../read/schema.ts";

/** How many levels below an attribute get cases of their own. */
export const DEEPEST_PLACE = 3;

/** A spot within an attribute. */
interface Spot {
  /** From the top of the arguments. */
  path: string[];
  /** The path as labels show it: `filter.tags[0]`. */
  shown: string;
  /** The nearest property name. */
  name: string;
  schema: Schema;
  /** The attribute's value with something else at this spot. */
  put(sample: Sample): Sample;
  /** A value that breaks a rule here may be valid by another branch, here or further out. */
  inUnion: boolean;
}

/** A spot, taken as one of the branches or types that its schema allows. */
export interface Place extends Spot {
  flat: Schema;
  /** Every branch of the spot, this one included. */
  flats: Schema[];
  /** A valid value for `flat`. */
  sample: Sample;
}

/** A change to try at a place: the first of `samples` that can be proved becomes a case. */
export interface Probe {
  label: string;
  /** Absent when the case is left out for its size. */
  samples?: Iterable<Sample>;
  /** The rule that it breaks, and the name below the place that the rule is about. */
  breaks?: { keyword: string; name?: string };
  /** Not worth reporting when it cannot be proved. */
  optional?: boolean;
}

interface Pending extends Spot {
  sample?: Sample;
  ancestors: Schema[];
}

/** The places of one attribute, outermost first. `onCut` is told when some lie too deep, and `onHarm` of a branch that has only harmful values. */
export function* placesIn(
  name: string,
  schema: Schema,
  sample: Sample,
  sampler: Sampler,
  onCut: () => void,
  onHarm: (shown: string) => void,
): Generator<Place> {
  const top = { path: [name], shown: name, name, schema, inUnion: false, ancestors: [] };
  const queue: Pending[] = [{ ...top, sample, put: (value) => value }];
  for (const spot of queue) {
    const flats = branchesAt(spot, sampler);
    const inUnion = spot.inUnion || flats.length > 1;
    for (const flat of flats) {
      const keeps = spot.sample &&
        (flats.length === 1 || sampler.judge(flat, spot.sample.value)?.length === 0);
      sampler.harm = undefined;
      const sample = keeps ? spot.sample : sampler.first(flat, spot.name);
      if (!sample) {
        if (sampler.harm) onHarm(spot.shown);
        continue;
      }
      const place: Place = { ...spot, flat, flats, sample, inUnion };
      yield place;
      const ancestors = [...spot.ancestors, spot.schema];
      for (const inner of innerSpots(place, sampler)) {
        // A recursive schema has no new rules the second time round.
        if (ancestors.includes(inner.schema)) continue;
        if (ancestors.length > DEEPEST_PLACE) onCut();
        else queue.push({ ...inner, ancestors, sample: partsOf(sample).get(inner.path.at(-1)!) });
      }
    }
  }
}

function branchesAt({ schema, name }: Spot, sampler: Sampler): Schema[] {
  const flats = alternativesOf(schema).flatMap(byType);
  const spelled = flats.length > 1 ? flats.find(isSpelledAsText) : undefined;
  const value = spelled && sampler.first(spelled, name)?.value;
  if (value === undefined) return flats;
  const examples = [String(value)];
  return flats.map((flat) => flat.type?.[0] === "string" ? schemaOf({ examples, ...flat }) : flat);
}

/** A list of types is a union too. */
function byType(flat: Schema): Schema[] {
  if (!flat.type || flat.type.length === 1 || flat.enum) return [flat];
  return flat.type.filter((type) => type !== "null" || !flat.nullable)
    .map((type) => schemaOf({ ...flat, type: [type] }));
}

function innerSpots(place: Place, sampler: Sampler): Spot[] {
  const { flat, sample, shown, inUnion } = place;
  const spot = (key: string, suffix: string, name: string, schema: Schema): Spot => ({
    path: [...place.path, key],
    shown: shown + suffix,
    name,
    schema,
    inUnion,
    put: (part) => place.put(withPart(sample, key, part)),
  });
  if (flat.enum) return [];
  if (Array.isArray(sample.value)) {
    const count = Math.min(flat.prefixItems?.length ?? 1, Math.max(1, sample.value.length));
    return Array.from(
      { length: flat.maxItems === 0 ? 0 : count },
      (_, index) => spot(String(index), `[${index}]`, place.name, itemSchema(flat, index)),
    );
  }
  if (!isObject(sample.value)) return [];
  const declared = namesIn(flat).filter((name) => !isNothing(flat.properties?.get(name)));
  if (declared.length > 0) {
    return declared.map((name) => spot(name, `.${name}`, name, propertySchema(flat, name)));
  }
  // A map: one entry stands for all. A key of our own makes any entry an invention.
  const [own] = Object.keys(sample.value);
  const [key] = own === undefined ? spareNames(flat, sampler) : [own];
  if (key === undefined) return [];
  const entry = spot(key, ".*", place.name, propertySchema(flat, key));
  const invented = own === undefined || sample.invented;
  return [{ ...entry, put: (part) => entry.put(invented ? { ...part, invented } : part) }];
}
