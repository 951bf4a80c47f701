import { Failure } from "../common/failure.ts";
import { didYouMean } from "../common/suggest.ts";

/**
 * The names that any of the globs matches. A glob that matches none is an error, since a mistyped
 * `--exclude-tool` would call the very tool that it was meant to spare.
 */
export function matchGlobs(globs: string[], names: string[], flag: string): Set<string> {
  return new Set(globs.flatMap((glob) => {
    const pattern = patternOf(glob);
    const matches = names.filter((name) => name === glob || pattern?.test(name));
    if (matches.length > 0) return matches;
    const hint = didYouMean(glob.replace(/[*?]/g, ""), names) ?? '"inspect" lists the tools.';
    throw new Failure("usage", `${flag} "${glob}" matches no tool.`, hint);
  }));
}

/** `*`, `?`, `[abc]` and `[!abc]`, as in a shell. */
function patternOf(glob: string): RegExp | undefined {
  const source = glob.replace(/\*+|\?|\[(!?)([^\]]+)\]|[^\w]/gu, (token, not, set?: string) => {
    if (set !== undefined) return `[${not ? "^" : ""}${set.replace(/[\\^[]/g, "\\$&")}]`;
    if (token === "?") return ".";
    return token[0] === "*" ? ".*" : `\\u{${token.codePointAt(0)!.toString(16)}}`;
  });
  try {
    return new RegExp(`^${source}$`, "su");
  } catch {
    // A range such as [z-a] matches nothing.
    return undefined;
  }
}
