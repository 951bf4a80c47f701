import type { JsonObject } from "../common/json.ts";
import type { HttpTarget } from "../target/target.ts";
import type { Authorizer } from "../transport/transport.ts";
import { type AuthContext, ownAuthorization } from "./context.ts";
import { findLogin } from "./store.ts";
import type { TokenKeeper } from "./token_keeper.ts";

const OWN_HEADER_ADVICE =
  "Check the Authorization header that you gave, or leave it out and use mcp2postman login.";

/**
 * The tokens of one command. Until a server refuses a request, this costs one look for a stored
 * sign-in; the rest of OAuth loads when it is needed.
 */
export function createAuthorizer(
  target: HttpTarget,
  settings: Omit<AuthContext, "target">,
): Authorizer {
  const context = { ...settings, target };
  const own = ownAuthorization(target);
  const login = own === undefined ? findLogin(context) : undefined;
  let keeper: TokenKeeper | undefined;
  const loadKeeper = async (): Promise<TokenKeeper> => {
    const { TokenKeeper } = await import("./token_keeper.ts");
    return keeper ??= new TokenKeeper(context, login);
  };
  const inUse = (): boolean => login !== undefined || keeper !== undefined;
  const meansOAuth = own === undefined
    ? target.oauth.clientId !== undefined
    : /^bearer /i.test(own);
  return {
    header: async () => inUse() ? (await loadKeeper()).header() : undefined,
    accepted: (sent) => keeper?.accepted(sent),
    recover: async (refusal) => own === undefined && await (await loadKeeper()).recover(refusal),
    advice: () => own === undefined ? keeper?.advice : OWN_HEADER_ADVICE,
    async resourceMetadata(challenge): Promise<JsonObject | undefined> {
      const { bearerChallenge } = await import("./challenge.ts");
      const { findResourceMetadata } = await import("./discovery.ts");
      return await findResourceMetadata(context, bearerChallenge(challenge));
    },
    protection: async () => inUse() || meansOAuth ? (await loadKeeper()).protection() : undefined,
  };
}
