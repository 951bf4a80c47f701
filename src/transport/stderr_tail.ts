import { stripVTControlCharacters } from "node:util";

/** How much of stderr is kept, and how much of that fits into a finding. */
const KEPT = 4_096;
const QUOTED = 400;
/** The frames of a JavaScript, Java or Python stack trace, which would crowd out its message. */
const STACK_FRAMES = /^[ \t]+(?:at .*|File ".*(?:\r?\n {4}.*)*)/gm;

/** The end of what a process has written to its standard error. */
export class StderrTail {
  /** How much it has written in all. */
  length = 0;
  private tail = "";

  add(piece: string): void {
    this.length += piece.length;
    const text = this.tail + piece;
    // The word that the cut falls in goes too: half a secret would not be recognized.
    this.tail = text.length <= KEPT ? text : text.slice(-KEPT).replace(/^\S+/, "");
  }

  /** The last whole lines after an earlier `length`, where a server says why, each on its own. */
  since(start: number): string {
    const text = start >= this.length ? "" : this.tail.slice(start - this.length);
    // Many programs colour their errors even in a pipe.
    const plain = stripVTControlCharacters(text);
    let quoted = "";
    for (const line of plain.replace(STACK_FRAMES, "").split(/\r?\n/).reverse()) {
      if (quoted !== "" && quoted.length + line.length > QUOTED) break;
      if (line.trim() !== "") quoted = `\n  ${line}${quoted}`;
    }
    return quoted;
  }
}
