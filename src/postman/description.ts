import { harmless } from "../common/text.ts";

/**
 * A server's text as a description, which Postman shows as Markdown. Its formatting stays, but it
 * can hold no HTML, load no image, and show no variable's value.
 */
export function descriptionText(text: string): string {
  return harmless(text)
    .replace(/<(?=[a-z/!?])/gi, "&lt;")
    .replace(/!\[/g, "!&#91;")
    .replace(/\{(?=\{)/g, "&#123;");
}
