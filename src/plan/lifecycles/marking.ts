/** Puts a mark into a text without changing which of its schema's rules it keeps or breaks. */
import { MARK_PLACEHOLDER } from "../../engine/model/records.ts";
import { FORMATS } from "../../engine/wording/formats.ts";
import type { Schema } from "../../schema/read/schema.ts";

const NON_ASCII = /[^ -~]/;

/** The long form says who made it. The short one is for where there is no room. */
function marksFor(serial: number): string[] {
  const mark = MARK_PLACEHOLDER + serial.toString(36).padStart(4, "0");
  return [`mcp2postman${mark}`, `m2p${mark}`];
}

/** The text with a mark, if one fits. `keepsLength` is for a text whose length is what is tested. */
export function marked(
  text: string,
  flat: Schema,
  serial: number,
  keepsLength = false,
): string | undefined {
  const characters = [...text];
  const extension = /\.[a-z]\w{0,7}$/i.exec(text)?.[0] ?? "";
  const forms = marksFor(serial).flatMap((mark) => {
    const overlaid = characters.length < mark.length
      ? []
      : [mark + characters.slice(mark.length).join("")];
    if (NON_ASCII.test(text) && !keepsLength) return [`${mark} ${text}`, mark + text, ...overlaid];
    if (keepsLength || characters.length >= (flat.maxLength ?? Infinity)) return overlaid;
    if (/^https?:/.test(text)) return `${text.replace(/\/$/, "")}/${mark}`;
    if (text.includes("@")) return text.replace(/^[^@]*/, mark);
    const plain = mark + extension;
    return [plain, plain.padEnd(flat.minLength ?? 0, "a"), mark + text, ...overlaid];
  });
  const broken = rulesBrokenBy(text, flat);
  return forms.find((form) => rulesBrokenBy(form, flat) === broken);
}

/** Whether a text keeps the rules of a schema. */
export function fits(text: string, flat: Schema): boolean {
  return !rulesBrokenBy(text, flat).includes("true");
}

function rulesBrokenBy(text: string, flat: Schema): string {
  const { length } = [...text];
  const format = Object.hasOwn(FORMATS, flat.format ?? "")
    ? FORMATS[flat.format as keyof typeof FORMATS]
    : undefined;
  return [
    length < (flat.minLength ?? 0),
    length > (flat.maxLength ?? Infinity),
    flat.enum?.includes(text) === false,
    format?.shape.test(text) === false,
    ...(flat.patterns ?? (flat.pattern ? [flat.pattern] : [])).map((it) => !it.test(text)),
  ].join();
}
