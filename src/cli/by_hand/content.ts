import { asObject, asString, type Json, type JsonObject } from "../../common/json.ts";
import { counted, oneLine, show } from "../../common/text.ts";

/** A content block of a tool result or a prompt: its text, or one line about what is not text. */
export function blockText(block: Json | undefined): string {
  const { type, text, data, mimeType, uri, name, resource } = asObject(block);
  if (type === "text" && typeof text === "string") return text;
  if ((type === "image" || type === "audio") && typeof data === "string") {
    return summary(type, mimeType, sizeOf(data));
  }
  if (type === "resource_link") return summary("resource link", uri, name, mimeType);
  if (type !== "resource") return show(block);
  const contents = asObject(resource);
  if (typeof contents.text !== "string") return contentsText(contents);
  return `${summary("resource", contents.uri, contents.mimeType)}\n${contents.text}`;
}

/** The contents of a resource: its text, or one line about a blob. */
export function contentsText(contents: JsonObject): string {
  const { uri, mimeType, text, blob } = contents;
  if (typeof text === "string") return text;
  if (typeof blob !== "string") return show(contents);
  return summary("binary resource", uri, mimeType, sizeOf(blob));
}

/** Text that ends in a line break. */
export function endingLine(text: string): string {
  return text.endsWith("\n") ? text : `${text}\n`;
}

function summary(kind: string, ...facts: (Json | undefined)[]): string {
  return oneLine(`[${kind}: ${facts.map(asString).filter(Boolean).join(", ")}]`);
}

function sizeOf(base64: string): string {
  return counted(Math.floor(base64.replace(/[\s=]/g, "").length * 3 / 4), "byte");
}
