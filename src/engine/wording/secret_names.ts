/** Names of things that are better not read. */
import { memoized } from "../../common/memoized.ts";
import { namesCredential } from "../../common/secrets.ts";
import { wordsOf } from "../../common/text.ts";

/** Whether a tool or a record is named for a credential. A plain key or session is only data. */
export const isAboutCredentials = memoized((name: string): boolean => {
  const text = wordsOf(name).join(" ");
  return /\b(?:api|access|private|secret|ssh|signing) keys?\b/.test(text) ||
    wordsOf(name).some((word) =>
      !/^(?:keys?|session|pass|pat)$/.test(word) && namesCredential(word)
    );
});
