import type { AuthContext } from "../auth/context.ts";
import { Failure } from "../common/failure.ts";
import type { Invocation } from "./invocation.ts";
import { narrowPermissions } from "./permissions.ts";
import { resolveTarget, targetFlags } from "./target_options.ts";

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
