import { asObject, asString, type JsonObject } from "../../common/json.ts";
import { type Finding, warn } from "../model/finding.ts";

/** How the bytes of each media type start. */
const SIGNATURES: Record<string, RegExp> = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF[^]{4}WEBP/,
  "audio/wav": /^(?:RIFF|RIFX|RF64)[^]{4}WAVE/,
  "audio/ogg": /^OggS/,
  "audio/flac": /^(?:fLaC|ID3)/,
  "audio/mpeg": /^(?:ID3|\xff[\xe0-\xff])/,
  "application/pdf": /^\s*%PDF/,
};

const BASE64 = /^(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=)?$/i;

/** A warning for an image, a sound or a blob whose bytes are not of its media type. */
export function judgeMediaType(block: JsonObject): Finding | undefined {
  const { data, blob, mimeType } = block.type === "resource" ? asObject(block.resource) : block;
  const declared = asString(mimeType)?.split(";")[0]?.trim().toLowerCase() ?? "";
  const head = asString(data ?? blob)?.slice(0, 16) ?? "";
  // What is no Base64 is a fault of the result's shape.
  if (!declared.includes("/") || !BASE64.test(head)) return undefined;
  const bytes = atob(head);
  if (SIGNATURES[declared]?.test(bytes) !== false) return undefined;
  const actual = Object.keys(SIGNATURES).find((type) => SIGNATURES[type]!.test(bytes));
  // A few bytes may be a placeholder, unless they are another type's.
  if (!actual && bytes.length < 12) return undefined;
  return warn("result.media-type", "the bytes do not fit their media type", {
    expected: declared,
    actual: actual ?? "bytes of another kind",
  });
}
