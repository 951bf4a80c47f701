import { Failure } from "../common/failure.ts";

/**
 * The raw arguments that make cmd.exe run a batch file. Inside quotes cmd.exe gives no meaning to
 * `&`, `|`, `<`, `>` and `^`, on either of its passes, so the quotes are never left: one in the
 * text is doubled.
 */
export function throughCmd(command: string, args: string[]): string[] {
  if ([command, ...args].some((word) => /[\r\n]/.test(word))) {
    throw new Failure("usage", "A batch file cannot take an argument with a line break.");
  }
  // A batch file that is found through PATH loses its own folder when its name is quoted.
  const program = /^[\w.-]+$/.test(command) ? command : quoted(command);
  return ["/d", "/e:on", "/v:off", "/s", "/c", `"${[program, ...args.map(quoted)].join(" ")}"`];
}

function quoted(word: string): string {
  const escaped = word
    .replace(/\\+/g, (run: string, at: number) => {
      // Backslashes are literal unless a quote follows, and the closing quote counts.
      return (word[at + run.length] ?? '"') === '"' ? run + run : run;
    })
    .replaceAll('"', '""')
    // An empty substring of a variable that always exists keeps %NAME% from being expanded.
    .replaceAll("%", "%%cd:~,%");
  return `"${escaped}"`;
}
