import { getOwn, type Json, type JsonObject, setOwn } from "../../common/json.ts";

/** A value for a schema, and where it came from. */
export interface Sample {
  value: Json;
  /** It holds something made up, which a correct server may refuse. */
  invented: boolean;
  /** About its length as JSON. Known without writing it out, which a shared part could make endless. */
  size: number;
  /** The samples that an object or array was put together from, by name or index. */
  parts?: Parts;
}

/** The members of an object or array. */
export type Parts = Map<string, Sample>;

/** A sample that is taken as it is. */
export function literal(value: Json, invented: boolean): Sample {
  return { value, invented, size: JSON.stringify(value).length };
}

/** An object put together from samples. */
export function objectOf(parts: Parts): Sample {
  const value: JsonObject = {};
  const sample = { value, invented: false, size: 2, parts };
  parts.forEach((part, name) => {
    setOwn(value, name, part.value);
    sample.invented ||= part.invented;
    sample.size += sizeAsMember(name, part);
  });
  return sample;
}

/** What a member adds to the size of an object. */
export function sizeAsMember(name: string, part: Sample): number {
  return name.length + part.size + 4;
}

/** An array put together from samples. */
export function arrayOf(items: Sample[]): Sample {
  return {
    value: items.map((item) => item.value),
    invented: items.some((item) => item.invented),
    size: items.reduce((size, item) => size + item.size + 1, 2),
    parts: new Map(items.map((item, index) => [String(index), item])),
  };
}

/** The members of an object or array sample. */
export function partsOf(sample: Sample): Parts {
  const value = sample.value as JsonObject;
  return sample.parts ??= new Map(
    Object.keys(value).map((key) => [key, literal(getOwn(value, key) ?? null, sample.invented)]),
  );
}

/** Whether a sample holds something made up that another, already tried, did not hold. */
export function inventsBeyond(sample: Sample, tried: Sample | undefined): boolean {
  if (!sample.invented || sample.value === tried?.value) return false;
  if (!sample.parts || typeof tried?.value !== "object" || tried.value === null) return true;
  const invented = [...sample.parts].filter(([, part]) => part.invented);
  return invented.length === 0 ||
    invented.some(([key, part]) => inventsBeyond(part, partsOf(tried).get(key)));
}

/** A copy of an object or array sample with one member set, or removed. */
export function withPart(sample: Sample, key: string, part: Sample | undefined): Sample {
  const parts = new Map(partsOf(sample));
  if (part) parts.set(key, part);
  else parts.delete(key);
  return Array.isArray(sample.value) ? arrayOf([...parts.values()]) : objectOf(parts);
}
