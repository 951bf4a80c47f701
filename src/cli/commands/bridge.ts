import { startBridge } from "../../bridge/bridge.ts";
import { connect } from "../../client/connect.ts";
import { Failure } from "../../common/failure.ts";
import { transportContext } from "../../project/server/connection.ts";
import { resolveTarget } from "../../project/server/target.ts";
import type { Target } from "../../target/target.ts";
import { NoAnswer, type TransportContext } from "../../transport/transport.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";

/** `bridge`: serves a stdio or HTTP+SSE server as Streamable HTTP, until Ctrl+C. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal, secrets, signal } = invocation;
  const target = await resolveTarget(invocation);
  const context = await transportContext(invocation, target);
  await tryTarget(target, context, invocation);
  const report = (problem: string): string => {
    terminal.warn(problem);
    return secrets.redact(problem);
  };
  // Deno warns about `request.signal`, the only way to learn that a client has hung up.
  console.warn = (text: string): void => terminal.debug(text);
  await using bridge = startBridge(target, context, { port: settings.port, report });
  if (settings.json) terminal.printJson({ url: bridge.url });
  else terminal.print(bridge.url);
  terminal.note("The bridge is ready; use this URL as baseUrl. Ctrl+C stops it.");
  if (!signal.aborted) await new Promise((stop) => signal.addEventListener("abort", stop));
  return EXIT.ok;
}

/** A wrong command or URL is better told now than as a 502 to every request. */
async function tryTarget(
  target: Target,
  context: TransportContext,
  { terminal }: Invocation,
): Promise<void> {
  try {
    const client = await connect(target, context);
    await client.close();
    if (client.transportKind !== "http") return;
    const message = `${client.shownUrl} speaks Streamable HTTP already, and needs no bridge.`;
    throw new Failure("usage", message, "Use that URL as baseUrl.");
  } catch (error) {
    const answeredBadly = target.kind === "stdio" && error instanceof Failure &&
      error.kind === "failed" && !(error instanceof NoAnswer);
    if (!answeredBadly) throw error;
    // That is for the tests to judge.
    terminal.warn(error.message);
  }
}
