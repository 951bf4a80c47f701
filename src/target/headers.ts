import { Failure } from "../common/failure.ts";
import type { Secrets } from "../common/secrets.ts";
import type { Entry } from "./description.ts";
import { textOf } from "./expansion.ts";
import type { Field } from "./field.ts";

const NAME = /^[\w!#$%&'*+.^`|~-]+$/;

/** Checked headers, each a secret. Of two whose names differ only in case, the later wins. */
export function resolveHeaders(entries: Entry[], secrets: Secrets): Record<string, string> {
  const winners = new Map(entries.map((entry) => [entry[0].trim().toLowerCase(), entry]));
  return Object.fromEntries([...winners.values()].map(([given, setting]) => {
    const name = checkedHeaderName(given);
    const value = textOf(setting()).trim();
    secrets.add(value, name);
    addBasicSecrets(value, secrets);
    const forbidden = /[^\t\x20-\x7e\xa0-\xff]/.exec(value);
    if (forbidden) {
      const what = forbidden[0] > "\xff" ? "a character outside Latin-1" : "a control character";
      throw new Failure(
        "usage",
        `The value of the header ${name} has ${what} at position ${forbidden.index + 1}.`,
        "HTTP cannot carry it. Look for a line break, a curly quote or an ellipsis from pasting.",
      );
    }
    return [name, value];
  }));
}

/** A server that refuses Basic credentials may quote them decoded. */
function addBasicSecrets(header: string, secrets: Secrets): void {
  const encoded = /^basic +((?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=)?)$/i.exec(header)
    ?.[1];
  const pair = new TextDecoder().decode(Uint8Array.fromBase64(encoded ?? ""));
  // A user name without a password is a token.
  secrets.add(/:(.+)/.exec(pair)?.[1] ?? pair.slice(0, -1), "password");
}

/** A malformed name is not shown: it is often a name and a value run together. */
export function checkedHeaderName(given: string, place?: Field): string {
  if (NAME.test(given.trim())) return given.trim();
  const problem = "header's name is empty or has a forbidden character";
  const hint = 'A name has letters, digits and hyphens, as in "X-Api-Key: value".';
  place?.fail(`this ${problem}`, hint);
  throw new Failure("usage", `A ${problem}.`, hint);
}
