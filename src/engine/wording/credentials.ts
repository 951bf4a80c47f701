/** Whether an argument holds a credential. */
import { looksRandom, namesCredential, urlPassword } from "../../common/secrets.ts";
import { wordsOf } from "../../common/text.ts";
import { isAboutCredentials } from "./secret_names.ts";

const PAGING = /\b(?:page|next|continuation|skip|sync|max|id|ids|symbol|address|count)\b/;

/**
 * Whether an argument of this name holds a credential. An `issue_key` or a `session` is mostly data,
 * so such a name counts only with a random value, or with none known.
 */
export function holdsCredential(name: string, value?: string): boolean {
  if (urlPassword(value ?? "")) return true;
  if (
    !namesCredential(name) || PAGING.test(wordsOf(name).join(" ")) && !/secret|password/i.test(name)
  ) return false;
  return value === undefined || value !== "" && (isAboutCredentials(name) || looksRandom(value));
}

/** Whether a value that the user gave is a credential, or has one in it, as a URL's query may. */
export function givesCredential(name: string, value: string): boolean {
  if (holdsCredential(name, value) || /^Bearer [\w.~+/=-]{8,}$/.test(value)) return true;
  // These are also a folder, a round of a process and a ticket.
  const isPassword = (label: string, text: string): boolean =>
    /^(?:pwd|pass|passcode)$/i.test(label) && /^[^/~.\\]\S{5,}$/.test(text);
  return isPassword(name, value) ||
    [...value.matchAll(/(?:^|[?&;] ?)([\w-]{1,64})=([^\s&;]{6,})/g)].some(([, label, text]) =>
      holdsCredential(label!, text) || isPassword(label!, text!)
    );
}
