import { Failure, messageOf } from "../../common/failure.ts";
import type { Json } from "../../common/json.ts";
import type { Secrets } from "../../common/secrets.ts";
import { clip, harmless, oneLine } from "../../common/text.ts";
import type { Log } from "../../project/context.ts";
import { writeAll } from "../../system/files.ts";
import type { Question } from "../../target/config/inputs.ts";
import { askOnTerminal } from "./input_prompt.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;

/** Colours text that is already harmless, or leaves it alone where colour is not wanted. */
export type Paint = (style: keyof typeof STYLES, text: string) => string;

type Stream = typeof Deno.stdout | typeof Deno.stderr;

/** The only way to stdout and stderr. Results go to the first, all else to the second. */
export class Terminal implements Log {
  /** Colours text for stdout. */
  readonly paint: Paint = painterFor(Deno.stdout);
  /** Whether stdout is a terminal, and not a pipe or a file. */
  readonly isScreen: boolean = Deno.stdout.isTerminal();
  /** The columns of stdout, when it is a terminal that reports them. */
  readonly width: number | undefined = (this.isScreen && Deno.consoleSize().columns) || undefined;
  /** Whether anything has gone to stdout. */
  hasPrinted = false;
  private readonly paintError: Paint = painterFor(Deno.stderr);
  private statusShown = false;

  constructor(
    private readonly secrets: Secrets,
    private readonly settings: { quiet: boolean; debug: boolean },
  ) {}

  /** A line of output. Text from a server in it must have been made harmless. */
  print(line = ""): void {
    this.write(Deno.stdout, `${line}\n`);
  }

  /** Content as it is, for a pipe or a file; made harmless when a terminal shows it. */
  printContent(content: string | Iterable<string>): void {
    if (!this.isScreen) return this.write(Deno.stdout, content);
    for (const piece of typeof content === "string" ? [content] : content) {
      this.write(Deno.stdout, harmless(piece));
    }
  }

  /** The one document of `--json`. */
  printJson(document: Json): void {
    this.printContent(`${JSON.stringify(document, null, 2)}\n`);
  }

  /** Progress in our own words, which `--quiet` silences. It must quote no secret. */
  note(text: string): void {
    if (!this.settings.quiet) this.instruct(text);
  }

  /** Like {@link note}, for the words of a server or a script. */
  relay(text: string): void {
    this.note(this.secrets.redact(text));
  }

  /** What the user must do for the command to go on. It is shown whole, even with `--quiet`. */
  instruct(text: string): void {
    this.write(Deno.stderr, `${harmless(text)}\n`);
  }

  /** Something that the user should know even with `--quiet`. */
  warn(text: string): void {
    this.tell(this.paintError("yellow", "warning: "), text);
  }

  /** Why the command failed, and what to do. */
  error(message: string, hint?: string): void {
    this.tell(this.paintError("red", "error: "), hint ? `${message}\n${hint}` : message);
  }

  /** A line for `--debug`. */
  debug(text: string): void {
    if (this.settings.debug) this.tell(this.paintError("dim", "debug: "), text);
  }

  /** Asks on the terminal. Undefined when there is none. */
  ask(question: Question): string | undefined {
    return askOnTerminal(question);
  }

  /** One line of progress that the next output replaces. Shown on a terminal only. */
  status(line: string): void {
    if (this.settings.quiet || !Deno.stderr.isTerminal()) return;
    // Only one row can be erased again. A terminal may report no size at all.
    const width = Deno.consoleSize().columns || 80;
    this.write(Deno.stderr, clip(oneLine(this.secrets.redact(line)), width - 1));
    this.statusShown = line !== "";
  }

  /** Progress that a terminal shows in place, and a log as one line each. */
  progress(line: string): void {
    if (Deno.stderr.isTerminal()) this.status(line);
    else this.relay(line);
  }

  private tell(prefix: string, text: string): void {
    this.write(Deno.stderr, `${prefix}${harmless(this.secrets.redact(text))}\n`);
  }

  private write(stream: Stream, content: string | Iterable<string>): void {
    if (stream === Deno.stdout) this.hasPrinted = true;
    try {
      if (this.statusShown) writeAll(Deno.stderr, "\r\x1b[K");
      this.statusShown = false;
      writeAll(stream, content);
    } catch (error) {
      // The reader has seen enough, as `head` does, or there is nowhere left to complain.
      if (error instanceof Deno.errors.BrokenPipe || stream === Deno.stderr) return;
      throw new Failure("failed", `Cannot write to standard output: ${messageOf(error)}.`);
    }
  }
}

function painterFor(stream: Stream): Paint {
  if (Deno.noColor || !stream.isTerminal()) return (_style, text) => text;
  return (style, text) => `\x1b[${STYLES[style]}m${text}\x1b[0m`;
}
