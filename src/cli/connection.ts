import type { AuthContext } from "../auth/context.ts";
import type { Client } from "../client/client.ts";
import { connect } from "../client/connect.ts";
import { Failure } from "../common/failure.ts";
import type { Target } from "../target/target.ts";
import type { TransportContext } from "../transport/transport.ts";
import type { Invocation } from "./invocation.ts";
import { narrowPermissions } from "./permissions.ts";
import { targetFlags } from "./target_flags.ts";
import { resolveTarget } from "./target_options.ts";

/** What the transports of a command share. From here on, only this kind of target is reachable. */
export async function transportContext(
  invocation: Invocation,
  target: Target,
): Promise<TransportContext> {
  narrowPermissions(invocation, target);
  const { terminal, secrets, signal } = invocation;
  const debug = (line: string): void => terminal.debug(line);
  if (target.kind === "stdio") return { signal, debug };
  const { createAuthorizer } = await import("../auth/authorizer.ts");
  const settings = { secrets, debug, signal, targetFlags: targetFlags(invocation, target) };
  return { signal, debug, authorizer: createAuthorizer(target, settings) };
}

/** Connects, does the work, and closes the connection however the work ends. */
export async function withClient<T>(
  invocation: Invocation,
  target: Target,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = await connect(target, await transportContext(invocation, target));
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}

/** The target of `login` or `logout`, with all that OAuth needs. */
export async function authContext(invocation: Invocation): Promise<AuthContext> {
  const { terminal, secrets, signal } = invocation;
  const target = await resolveTarget(invocation);
  if (target.kind !== "http") {
    const hint = "A stdio server takes its credentials from the environment: use --env.";
    throw new Failure("usage", "Only a server with a URL has a sign-in.", hint);
  }
  narrowPermissions(invocation, target);
  const debug = (line: string): void => terminal.debug(line);
  return { target, secrets, signal, debug, targetFlags: targetFlags(invocation, target) };
}
