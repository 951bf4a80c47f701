import { messageOf } from "../common/failure.ts";
import type { AuthContext } from "./context.ts";
import { revokeToken } from "./oauth.ts";
import { lockEntry } from "./store_update.ts";
import type { Login } from "./types.ts";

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
