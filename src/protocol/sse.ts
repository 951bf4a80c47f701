import { Failure } from "../common/failure.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";

const KEPT_IDS = 100;

/** One server-sent event. */
export interface SseEvent {
  type: string;
  data: string;
}

/** Reads an event stream piece by piece, by the rules of the HTML standard. */
export class SseParser {
  /** The id to resume from, once an event has carried one. */
  lastEventId = "";
  /** How long the server asks a client to wait before it reconnects. */
  retryMs: number | undefined;

  private line = "";
  private type = "";
  private id = "";
  private hasId = false;
  private data: string[] = [];
  private dataLength = 0;
  private started = false;
  private afterCarriageReturn = false;

  /** `ids` gets the id of each of the first events. */
  constructor(private readonly ids?: string[]) {}

  /** Takes the next piece of text and returns the events that it completes. */
  push(text: string): SseEvent[] {
    const events: SseEvent[] = [];
    if (text === "") return events;
    const skipsFirst = this.started
      ? this.afterCarriageReturn && text[0] === "\n"
      : text[0] === "\ufeff";
    this.started = true;
    this.afterCarriageReturn = text.endsWith("\r");

    const lines = (skipsFirst ? text.slice(1) : text).split(/\r\n|\n|\r/);
    const unfinished = lines.pop()!;
    for (const line of lines) {
      this.takeLine(this.line + line, events);
      this.line = "";
    }
    this.line += unfinished;
    if (this.line.length + this.dataLength > LIMITS.messageBytes) {
      throw new Failure("failed", `An event from the server is larger than ${MESSAGE_LIMIT}.`);
    }
    return events;
  }

  private takeLine(line: string, events: SseEvent[]): void {
    if (line === "") {
      if (this.hasId && this.ids && this.ids.length < KEPT_IDS) this.ids.push(this.id);
      this.hasId = false;
      this.lastEventId = this.id;
      if (this.data.length > 0) {
        events.push({ type: this.type || "message", data: this.data.join("\n") });
      }
      this.type = "";
      this.data = [];
      this.dataLength = 0;
      return;
    }
    const colon = line.indexOf(":");
    const field = colon < 0 ? line : line.slice(0, colon);
    const value = colon < 0 ? "" : line.slice(line[colon + 1] === " " ? colon + 2 : colon + 1);
    if (field === "data") {
      this.data.push(value);
      this.dataLength += line.length;
    } else if (field === "event") this.type = value;
    else if (field === "id" && !value.includes("\0")) [this.id, this.hasId] = [value, value !== ""];
    else if (field === "retry" && /^\d+$/.test(value)) this.retryMs = Number(value);
  }
}

/** Whether an event holds a JSON-RPC message. An empty one only primes the client to resume. */
export function carriesMessage(event: SseEvent): boolean {
  return event.type === "message" && event.data.trim() !== "";
}
