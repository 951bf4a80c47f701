import { LIMITS } from "../common/limits.ts";
import { tooLarge } from "./exchange_builder.ts";

/** Cuts text that arrives in pieces into lines. Only a line feed ends one, as stdio prescribes. */
export class LineSplitter {
  /** The text after the last line feed. */
  rest = "";

  /** Takes the next piece and returns the lines that it completes. */
  push(piece: string): string[] {
    const lines = piece.split("\n");
    lines[0] = this.rest + lines[0];
    if (lines[0].length > LIMITS.messageBytes) throw tooLarge();
    this.rest = lines.pop()!;
    return lines.map((line) => line.endsWith("\r") ? line.slice(0, -1) : line);
  }
}
