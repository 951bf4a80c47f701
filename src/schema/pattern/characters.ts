/** What one character of a pattern, such as `[a-z]` or `\p{L}`, can be. */
export interface CharacterSet {
  has(character: string): boolean;
  /** Its ASCII members. */
  ascii: string[];
  /** A bit for each ASCII member, and {@link BEYOND_ASCII} when there may be others. */
  bits: bigint;
  /** Its first member beyond ASCII. */
  firstBeyondAscii(): string | undefined;
}

const BEYOND_ASCII = 1n << 128n;
const ASCII = String.fromCharCode(...Array(128).keys());
const MAY_LEAVE_ASCII = /^\.$|^\[[\]^]|\\[pPuxsSDW\d]|[^ -~]/;

const known = new Map<string, CharacterSet>();
let beyondAscii: string | undefined;

/** The members of a character term, as the engine itself reads it. */
export function characterSet(source: string): CharacterSet {
  let set = known.get(source);
  if (!set) known.set(source, set = read(source));
  return set;
}

/** The pattern with the `u` flag, or without it when it is valid only so. Throws when neither. */
export function nativeRegExp(source: string, flags = ""): RegExp {
  try {
    return new RegExp(source, `${flags}u`);
  } catch {
    return new RegExp(source, flags);
  }
}

function read(source: string): CharacterSet {
  const every = nativeRegExp(source, "g");
  const ascii = ASCII.match(every) ?? [];
  const others = MAY_LEAVE_ASCII.test(source) ? BEYOND_ASCII : 0n;
  let first: { found: string | undefined } | undefined;
  return {
    has: (character) => character.search(every) === 0,
    ascii,
    bits: ascii.reduce((bits, member) => bits | 1n << BigInt(member.charCodeAt(0)), others),
    firstBeyondAscii(): string | undefined {
      beyondAscii ??= Array.from({ length: 0x1ff00 }, (_, index) => index + 0xa1)
        .filter((code) => code < 0xd800 || code > 0xdfff)
        .map((code) => String.fromCodePoint(code)).join("");
      every.lastIndex = 0;
      return (first ??= { found: every.exec(beyondAscii)?.[0] }).found;
    },
  };
}
