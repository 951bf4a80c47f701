import type { AuthContext } from "../../auth/context.ts";
import type { Client } from "../../client/client.ts";
import { connect } from "../../client/connect.ts";
import { Failure } from "../../common/failure.ts";
import type { Target } from "../../target/target.ts";
import type { TransportContext } from "../../transport/transport.ts";
import type { Context } from "../context.ts";
import { answersOf } from "../settings/answers.ts";
import { targetFlags } from "./flags.ts";
import { narrowPermissions } from "./permissions.ts";
import { resolveTarget } from "./target.ts";

/** What the transports of a command share. From here on, only this kind of target is reachable. */
export async function transportContext(
  context: Context,
  target: Target,
): Promise<TransportContext> {
  narrowPermissions(context, target);
  const { log, secrets, signal } = context;
  const debug = (line: string): void => log.debug(line);
  const answers = answersOf(context.settings);
  if (target.kind === "stdio") return { signal, debug, answers };
  const { createAuthorizer } = await import("../../auth/authorizer.ts");
  const auth = { secrets, debug, signal, targetFlags: targetFlags(context, target) };
  return { signal, debug, answers, secrets, authorizer: createAuthorizer(target, auth) };
}

/** Connects, does the work, and closes the connection however the work ends. */
export async function withClient<T>(
  context: Context,
  target: Target,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  const client = await connect(target, await transportContext(context, target));
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}

/** The target of `login` or `logout`, with all that OAuth needs. */
export async function authContext(context: Context): Promise<AuthContext> {
  const { log, secrets, signal } = context;
  const target = await resolveTarget(context);
  if (target.kind !== "http") {
    const hint = "A stdio server takes its credentials from the environment: use --env.";
    throw new Failure("usage", "Only a server with a URL has a sign-in.", hint);
  }
  narrowPermissions(context, target);
  const debug = (line: string): void => log.debug(line);
  return { target, secrets, signal, debug, targetFlags: targetFlags(context, target) };
}
