/** The rules for names and addresses that the specification's schema does not spell out. */
import { asArray, asObject, type Json, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import { since } from "../../protocol/versions.ts";
import { fail, type Finding, warn } from "../model/finding.ts";

const META_KEY =
  /^(?:[a-z](?:[a-z\d-]*[a-z\d])?(?:\.[a-z](?:[a-z\d-]*[a-z\d])?)*\/)?(?:[a-z\d](?:[\w.-]*[a-z\d])?)?$/i;
const NOT_IN_URI = /[^\w.~:/?#[\]@!$&'()*+,;=%-]|%(?![\da-f]{2})/i;

/** The W3C forms. Those that are lists are given by the form of one member. */
const TRACE_FORMS: Record<string, RegExp> = {
  traceparent: /^(?!ff)[\da-f]{2}-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}(?:-|$)/,
  tracestate: /^(?:[a-z\d][a-z\d_*/@-]*=[ -<>-~]+)?$/,
  baggage: /^(?:[\w!#$%&'*+.^`|~-]+\s*=\s*[!#-:<-[\]-~]*\s*(?:;|$)|$)/,
};

/** The members of a result whose entries may have a `_meta` or a URI of their own. */
const ENTRIES = ["tools", "prompts", "resources", "resourceTemplates", "content", "contents"];

/** Whether text may be a key of `_meta`. */
export function isMetaKey(key: string): boolean {
  return META_KEY.test(key);
}

/** Judges the keys of one `_meta`, and the trace context in it. */
export function judgeMeta(meta: Json | undefined, era: Era): Finding[] {
  if (meta === undefined || !since(era.version, "2025-06-18")) return [];
  return Object.entries(asObject(meta)).flatMap(([key, value]) => {
    if (!isMetaKey(key)) {
      const details = { expected: "a key such as com.example/name", actual: show(key) };
      return warn("meta.key", "a key of _meta is malformed", { ...details, once: "run" });
    }
    const form = era.needsMeta && /^trace|^baggage/.test(key) && TRACE_FORMS[key];
    const holds = !form ||
      (typeof value === "string" && value.split(",").every((it) => form.test(it.trim())));
    return holds ? [] : fail("meta.trace", `${key} is not in the W3C form`);
  });
}

/** Judges every `_meta` of a result and of its entries, and the URIs of resources. */
export function judgeConventions(result: JsonObject, era: Era): Finding[] {
  const entries = ENTRIES.flatMap((key) => asArray(result[key])).map(asObject);
  const findings = [result, ...entries].flatMap(({ _meta }) => judgeMeta(_meta, era));
  const stray = entries.map(({ uri }) => typeof uri === "string" && NOT_IN_URI.exec(uri)).find(
    Boolean,
  );
  if (!stray) return findings;
  const details = { expected: "percent-encoding", actual: show(stray[0]), once: "run" } as const;
  return [...findings, warn("result.uri", "a URI has a character that RFC 3986 forbids", details)];
}
