import type { CaseResult } from "../../engine/model/result.ts";
import type { Terminal } from "./terminal.ts";

const BAR_WIDTH = 24;
/** How often progress is shown. A run that ends sooner shows none. */
const EVERY_MS = { screen: 200, log: 30_000 };
/** Before this, a guess at the time that is left would only jump about. */
const SETTLED_MS = 3000;

/** Shows how far a run has come until it is disposed of, and names each result for `--debug`. */
export class Progress implements Disposable {
  private done = 0;
  private failed = 0;
  private readonly startedAt = performance.now();
  private readonly timer: ReturnType<typeof setInterval>;

  constructor(private readonly terminal: Terminal, private readonly total: number) {
    const everyMs = EVERY_MS[Deno.stderr.isTerminal() ? "screen" : "log"];
    this.timer = setInterval(() => terminal.progress(this.line()), everyMs);
  }

  /** Counts a result. */
  add({ case: { name }, verdict, sent, durationMs }: CaseResult): void {
    const status = sent?.status === undefined ? "" : `HTTP ${sent.status}, `;
    this.terminal.debug(
      `${name}: ${verdict} (${sent ? `${status}${Math.round(durationMs)} ms` : "not sent"})`,
    );
    this.done++;
    if (verdict === "fail") this.failed++;
  }

  [Symbol.dispose](): void {
    clearInterval(this.timer);
    this.terminal.status("");
  }

  private line(): string {
    const { done, failed, total } = this;
    const spentMs = performance.now() - this.startedAt;
    const share = Math.min(done / total, 1);
    const facts = [
      `${done}/${total} cases`,
      failed > 0 && `${failed} failed`,
      clock(spentMs),
      share > 0 && spentMs > SETTLED_MS && `about ${clock(spentMs / share - spentMs)} left`,
    ];
    const bar = "█".repeat(Math.floor(BAR_WIDTH * share)).padEnd(BAR_WIDTH, "░");
    return `${bar} ${facts.filter(Boolean).join(", ")}`;
  }
}

function clock(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
