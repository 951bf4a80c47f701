import { Failure } from "../../common/failure.ts";
import { oneLine } from "../../common/text.ts";
import { writeAll } from "../../system/files.ts";
import type { Question } from "../../target/config/inputs.ts";

/** Whether a person is there to ask. */
export function canAsk(): boolean {
  return Deno.stdin.isTerminal() && Deno.stderr.isTerminal();
}

/** Asks on the terminal, through stderr. Undefined when there is no terminal. */
export function askOnTerminal(
  { text, hidden }: Pick<Question, "text" | "hidden">,
): string | undefined {
  if (!canAsk()) return undefined;
  // Raw mode stops the echo, and turns Ctrl+C into a key that a blocking read can see.
  Deno.stdin.setRaw(true);
  try {
    writeAll(Deno.stderr, `${oneLine(text)}: `);
    return readLine(keysPressed(), (shown) => writeAll(Deno.stderr, hidden ? "" : shown));
  } finally {
    Deno.stdin.setRaw(false);
    writeAll(Deno.stderr, "\n");
  }
}

function* keysPressed(): Generator<string> {
  const decoder = new TextDecoder();
  const byte = new Uint8Array(1);
  while (Deno.stdin.readSync(byte) !== null) yield* decoder.decode(byte, { stream: true });
}

/** The line that these keys type. Backspace and Ctrl+U erase; arrows and the like do nothing. */
export function readLine(keys: Iterable<string>, echo: (text: string) => void): string {
  const typed: string[] = [];
  const erase = (count: number): void => echo("\b \b".repeat(typed.splice(-count).length));
  /** What has come of an escape sequence, after its Escape. */
  let sequence: string | undefined;
  for (const key of keys) {
    if (key === "\r" || key === "\n") return typed.join("");
    if (key === "\x03" || key === "\x04") break;
    if (key === "\x1b") sequence = "";
    else if (sequence !== undefined && /^(?:O[@-~]?|\[[ -?]*[@-~]?)$/.test(sequence + key)) {
      sequence = sequence !== "" && key >= "@" ? undefined : sequence + key;
    } else {
      sequence = undefined;
      if (key === "\x7f" || key === "\b") erase(1);
      else if (key === "\x15") erase(Infinity);
      else if (key >= " ") {
        typed.push(key);
        echo(key);
      }
    }
  }
  throw new Failure("cancelled", "Cancelled.");
}
