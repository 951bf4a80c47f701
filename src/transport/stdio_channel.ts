import type { StdioTarget } from "../target/target.ts";
import { TextReader } from "./bodies.ts";
import type { Channel, ChannelListener } from "./channel.ts";
import { MINIMAL_VARIABLES, variablesAllowed } from "./environment.ts";
import { LineSplitter } from "./lines.ts";
import { ProcessTree, programOf } from "./process_tree.ts";
import { StderrTail } from "./stderr_tail.ts";
import { NoAnswer, type TransportContext } from "./transport.ts";
import { within } from "./waiting.ts";

/** How long a server gets to exit after its input closes, and then after SIGTERM; and in a test. */
const EXIT_MS = { unasked: 500, asked: 1_000, tested: 3_000 };
/** How long the exit and the end of the output wait for each other. */
const LAST_WORDS_MS = 250;

/** A server that we start, with one message on each line of its standard streams. */
export class StdioChannel implements Channel {
  private readonly tree: ProcessTree;
  private readonly stdin: WritableStreamDefaultWriter<Uint8Array>;
  readonly output: TextReader;
  private readonly errors: TextReader;
  private readonly encoder = new TextEncoder();
  /** Settles when the child has exited and no process holds its output open any more. */
  private readonly gone: Promise<unknown>;
  readonly stderr = new StderrTail();
  private closing: Promise<void> | undefined;

  constructor(
    private readonly target: StdioTarget,
    private readonly context: TransportContext,
    private readonly listener: ChannelListener,
  ) {
    this.tree = new ProcessTree(target);
    const { child } = this.tree;
    context.debug(`started ${programOf(target)} as process ${child.pid}`);
    this.stdin = child.stdin.getWriter();
    this.output = new TextReader(child.stdout);
    this.errors = new TextReader(child.stderr);
    const output = this.readOutput();
    this.gone = Promise.allSettled([output, this.readErrors(), child.status]);
    this.watch(output).catch((error) => listener.ended(error)).finally(() => this.close());
  }

  async write(text: string): Promise<void> {
    // In JSON a raw line break can only be white space.
    const line = this.encoder.encode(`${text.replace(/[\r\n]/g, " ")}\n`);
    // A closed pipe means an exit, which the listener hears of with its cause.
    await this.stdin.write(line).catch(() => {});
  }

  async closeInput(): Promise<boolean> {
    this.stdin.close().catch(() => {});
    return await within(this.tree.child.status, EXIT_MS.tested) !== undefined;
  }

  close(): Promise<void> {
    return this.closing ??= this.stop();
  }

  private async readOutput(): Promise<void> {
    const splitter = new LineSplitter();
    for (let piece; (piece = await this.output.read()) !== undefined;) {
      for (const line of splitter.push(piece)) this.listener.received(line);
    }
    if (splitter.rest !== "") this.listener.received(splitter.rest);
  }

  private async readErrors(): Promise<void> {
    for (let piece; (piece = await this.errors.read()) !== undefined;) {
      this.stderr.add(piece);
    }
  }

  /** Throws the reason why the server can no longer answer. */
  private async watch(output: Promise<void>): Promise<never> {
    const { status } = this.tree.child;
    await Promise.race([output, status]);
    // A launcher may exit and leave the real server on the same streams.
    if (await within(status, LAST_WORDS_MS).then((exit) => exit?.success)) await output;
    await within(this.gone, LAST_WORDS_MS);
    const exit = await within(status, 0);
    const fate = !exit
      ? "closed its output"
      : exit.signal
      ? `was ended by ${exit.signal}`
      : `exited with status ${exit.code}`;
    this.context.debug(`the server ${fate}`);
    const quoted = this.stderr.since(0);
    const lastWords = quoted && ` Its last lines on stderr:${quoted}`;
    throw new NoAnswer("closed", `The server ${fate}.${lastWords}`, this.hint());
  }

  private hint(): string {
    const { inheritEnv, env } = this.target;
    const check = "Check that the command starts an MCP server on stdio.";
    if (inheritEnv) return check;
    if (!env.PATH && !variablesAllowed(["PATH"]).PATH) {
      return `${check} It got no PATH: run Deno with --allow-env=${MINIMAL_VARIABLES.join(",")}.`;
    }
    return `${check} It gets a minimal environment: add to it with --env NAME or --inherit-env.`;
  }

  private async stop(): Promise<void> {
    this.stdin.close().catch(() => {});
    await within(this.tree.child.status, EXIT_MS.unasked);
    if (this.tree.signal("SIGTERM")) await within(this.gone, EXIT_MS.asked);
    this.tree.kill();
    this.output.cancel();
    this.errors.cancel();
    await within(this.gone, EXIT_MS.asked);
  }
}
