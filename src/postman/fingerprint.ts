/**
 * How a collection remembers what was generated, so that what a user did to it can be told. The
 * marks are comments in scripts, which Postman's export keeps, unlike keys that it does not know.
 */
import { crc32 } from "node:zlib";
import { asArray, asObject, asString, type Json, type JsonObject } from "../common/json.ts";

/** The line that ends the generated part of the collection's script. A {@link HeadRecord} follows. */
export const END_OF_SCRIPT = "// What you add below is kept. ";

/** The last member of a file that holds nothing but what was generated. */
const SEAL = "_mcp2postman_checksum";

/** The fingerprints of all that is generated besides requests. */
export type HeadRecord = {
  script: string;
  auth: string;
  descriptions: string;
  variables: Record<string, string>;
};

/** What a request is made of. */
export interface RequestParts {
  method: string;
  /** As {@link headerText} writes them, joined by commas. */
  headers: string;
  body: string;
  auth: string;
  description: string;
  script: string;
}

/** A few characters that change when the text does. */
export function fingerprint(text: string): string {
  return crc32(text).toString(36);
}

/** Where a request belongs: the names of its folders, and its own. */
export function placeMark(path: string, name: string): string {
  return fingerprint(`${path}\n${name}`).slice(-4);
}

/** What a request holds. */
export function contentMark(parts: RequestParts): string {
  const { method, headers, body, auth, description, script } = parts;
  return fingerprint(`${method}\n${headers}\n${body}\n${auth}\n${description}\n${script}`);
}

/** A header as it is written into a collection. */
export function headerText(name: string, value: string, disabled = false): string {
  const off = disabled ? ',"disabled":true' : "";
  return `{"key":${JSON.stringify(name)},"value":${JSON.stringify(value)}${off}}`;
}

/** The fingerprint of descriptions, in any order. */
export function descriptionsMark(texts: string[]): string {
  return texts.reduce((sum, text) => (sum + crc32(text)) % 2 ** 32, 0).toString(36);
}

/** The fingerprint of a collection's `auth`, whose rows an export puts in another order. */
export function authMark(auth: Json | undefined): string {
  const type = asString(asObject(auth).type) ?? "noauth";
  const rows = asArray(asObject(auth)[type]).map(asObject)
    .map(({ key, value }: JsonObject) => `${key} ${typeof value === "string" ? value : ""}`);
  return fingerprint([type, ...rows.sort()].join("\n"));
}

/** The pieces of a collection up to its last member, closed with a checksum of them all. */
export function* sealed(pieces: Iterable<string>): Generator<string> {
  let sum = 0;
  for (const piece of pieces) {
    sum = crc32(piece, sum);
    yield piece;
  }
  yield sealText(sum);
}

/** Whether a file is byte for byte what {@link sealed} wrote. It is never whole in memory. */
export function isSealed(file: Deno.FsFile): boolean {
  const tail = new Uint8Array(sealText(0).length);
  const buffer = new Uint8Array(256 * 1024);
  let sum = 0;
  for (let left = file.statSync().size - tail.length; left > 0;) {
    const length = file.readSync(buffer.subarray(0, Math.min(left, buffer.length)));
    if (length === null) return false;
    sum = crc32(buffer.subarray(0, length), sum);
    left -= length;
  }
  file.readSync(tail);
  return new TextDecoder().decode(tail) === sealText(sum);
}

function sealText(sum: number): string {
  return `,\n  "${SEAL}": "${sum.toString(16).padStart(8, "0")}"\n}\n`;
}
