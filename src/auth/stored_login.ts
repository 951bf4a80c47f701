import { Failure, messageOf } from "../common/failure.ts";
import { finishBeforeExit } from "../system/exit.ts";
import type { AuthContext } from "./context.ts";
import { Denial, refreshTokens, revokeToken } from "./oauth.ts";
import { lockEntry } from "./store_update.ts";
import type { Login, Tokens } from "./types.ts";

/** How long after Ctrl+C a refresh may still take: less than a command gets to clean up. */
const GRACE_MS = 8_000;

/** Tokens to replace stale ones of a stored sign-in: those that another run got, or new ones. */
export function renewLogin(context: AuthContext, stale: Tokens | undefined): Promise<Tokens> {
  return finishBeforeExit(renewStored(context, stale));
}

async function renewStored(context: AuthContext, stale: Tokens | undefined): Promise<Tokens> {
  const again = `Sign in again: mcp2postman login ${context.targetFlags}`;
  using stored = await lockEntry(context);
  const entry = stored.read();
  const { login } = entry;
  if (!login?.tokens) throw new Failure("credentials", "The sign-in has ended.", again);
  const { tokens } = login;
  if (tokens.access !== stale?.access && Date.now() < (tokens.renewAt ?? Infinity)) {
    return { ...tokens, inherited: true };
  }
  if (!tokens.refresh) throw new Failure("credentials", "The sign-in cannot be renewed.", again);
  context.signal.throwIfAborted();
  // Once it is sent, a token that rotates is spent, and only the answer holds the next one.
  using grace = delayed(context.signal, GRACE_MS);
  const patient = { ...context, signal: grace.signal };
  try {
    const renewed = await refreshTokens(patient, withCurrentSecret(context, login), tokens.refresh);
    stored.write({ ...entry, login: { ...login, tokens: renewed } });
    return renewed;
  } catch (error) {
    if (!(error instanceof Denial)) throw error;
    // Any other refusal may pass, so it must not cost the sign-in.
    if (error.code === "invalid_grant") {
      stored.write({ ...entry, login: { ...login, tokens: undefined } });
    }
    throw new Failure("credentials", error.message, again);
  }
}

/** A signal that aborts some time after another. */
function delayed(first: AbortSignal, ms: number): Disposable & { signal: AbortSignal } {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const start = (): void => void (timer = setTimeout(() => controller.abort(), ms));
  first.addEventListener("abort", start);
  return {
    signal: controller.signal,
    [Symbol.dispose](): void {
      first.removeEventListener("abort", start);
      clearTimeout(timer);
    },
  };
}

function withCurrentSecret({ target: { oauth } }: AuthContext, login: Login): Login {
  if (oauth.clientId !== login.client.id || !oauth.clientSecret) return login;
  return { ...login, client: { ...login.client, secret: oauth.clientSecret } };
}

/** What signing out did. */
export interface SignOut {
  /** Whether anything was stored. */
  removed: boolean;
  revoked: boolean;
  /** Why the authorization server did not revoke the token, when it was asked to. */
  trouble?: string;
}

/** Forgets all that is stored about the target's server, and then has its token revoked. */
export async function signOut(context: AuthContext): Promise<SignOut> {
  const { login, removed } = await removeEntry(context);
  if (!login?.tokens || !login.server.revocation_endpoint) return { removed, revoked: false };
  try {
    await revokeToken(context, login, login.tokens.refresh ?? login.tokens.access);
    return { removed, revoked: true };
  } catch (error) {
    context.signal.throwIfAborted();
    return { removed, revoked: false, trouble: messageOf(error) };
  }
}

async function removeEntry(context: AuthContext): Promise<{ login?: Login; removed: boolean }> {
  using stored = await lockEntry(context);
  return { login: stored.salvage().login, removed: stored.remove() };
}
