/** What the words of a form show about it. */
import { wordsOf } from "../../common/text.ts";
import { DESTROYS } from "./verbs.ts";

const YES = /^(?:y|yes|true|ok|okay|confirm|accept|approve|allow|proceed|continue)\b/i;
const CONSENT = /\b(?:confirm|approv|proceed|are you sure|cannot be undone|irreversibl)/i;
const TYPED_CONSENT = /\b(?:re)?type\b.{1,80}\bto (?:continue|go (?:on|ahead))\b/i;
const OPEN_QUESTION = /^(?:wh(?:at|ich|om?|ose|en|ere|y)|how)$/;
const KEY = /^(?:u?u?ids?|key|slug|path|file|number)$/;

/** Whether one of a form's choices says yes. */
export function saysYes(choice: string): boolean {
  return YES.test(wordsOf(choice).join(" "));
}

/** Whether the message of a form, or the name of a field, speaks of destroying something. */
export function speaksOfDestroying(text: string): boolean {
  return wordsOf(text).some((word) =>
    [word, word.replace(/(?:e?[ds]|ing|ion|al)$/, "e"), word.replace(/(?:e?s|p?ed|p?ing)$/, "")]
      .some((it) => DESTROYS.has(it))
  );
}

/** Whether the message of a form, or the name of a field, asks for leave to go ahead. */
export function asksConsent(text: string): boolean {
  return CONSENT.test(wordsOf(text).join(" "));
}

/**
 * Whether a form's message may ask whether to go ahead. So may any question, in any language, but
 * an open one ("Which day?") and the bare name of a field ("Your name?").
 */
export function mayAskLeave(message: string, fields: string[]): boolean {
  const names = fields.flatMap(wordsOf);
  return TYPED_CONSENT.test(message) ||
    message.split(/[?？]/).slice(0, -1).some((text) => {
      const words = wordsOf(text.split(/[.!]\s/).pop()!);
      const namesField = words.length < 3 && names.includes(words[words.length - 1]!);
      return !namesField && !words.slice(0, 2).some((it) => OPEN_QUESTION.test(it));
    });
}

/** Whether a field names a record, which may be somebody else's. */
export function namesRecord(field: string): boolean {
  return KEY.test(wordsOf(field).pop() ?? "");
}

/** Whether a field asks for a credential or for payment details. */
export function asksSecret(field: string): boolean {
  return /\b(?:pass(?:word|wd|phrase)|(?:api|private|secret) ?key|secret|(?:access|api|auth|bearer|refresh) token|card number|credit card|cv[cv])$/
    .test(wordsOf(field).join(" "));
}

/** Whether a refusal says that the user said no. */
export function speaksOfDeclining(words: string): boolean {
  return /declin|cancel|reject|denied|abort|confirm|not accept|refused by/i.test(words);
}
