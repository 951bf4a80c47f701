import { Failure } from "../common/failure.ts";
import { writeAll } from "../common/files.ts";
import { oneLine } from "../common/text.ts";
import type { Question } from "../target/config_variables.ts";

/** Asks on the terminal, through stderr. Undefined when there is no terminal. */
export function askOnTerminal({ text, hidden }: Question): string | undefined {
  if (!Deno.stdin.isTerminal() || !Deno.stderr.isTerminal()) return undefined;
  // Raw mode stops the echo, and turns Ctrl+C into a key that a blocking read can see.
  Deno.stdin.setRaw(true);
  try {
    writeAll(Deno.stderr, `${oneLine(text)}: `);
    return readLine((shown) => writeAll(Deno.stderr, hidden ? "" : shown));
  } finally {
    Deno.stdin.setRaw(false);
    writeAll(Deno.stderr, "\n");
  }
}

function readLine(echo: (text: string) => void): string {
  const decoder = new TextDecoder();
  const byte = new Uint8Array(1);
  const typed: string[] = [];
  while (Deno.stdin.readSync(byte) !== null) {
    const key = decoder.decode(byte, { stream: true });
    if (key === "\r" || key === "\n") return typed.join("");
    if (key === "\x03" || key === "\x04") break;
    if (key === "\x7f" || key === "\b") echo(typed.pop() === undefined ? "" : "\b \b");
    else if (key >= " ") {
      typed.push(key);
      echo(key);
    }
  }
  throw new Failure("cancelled", "Cancelled.");
}
