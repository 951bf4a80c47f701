/** The metadata by which a client finds where to sign in. */
import { asArray, asString } from "../../common/json.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import type { Task } from "../conversation/task.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { lastRound } from "../model/transcript.ts";
import type { Procedure } from "../run/run_state.ts";

const CHECK = "auth.metadata";

/** Follows the challenge of a request without a token to the resource's metadata. */
export const resourceMetadata: Procedure<{ kind: "resource-metadata" }, Exchange | undefined> = {
  *gather({ transcript }): Task<Exchange | undefined> {
    const { status, headers } = lastRound(transcript).got.http ?? {};
    if (status !== 401) return undefined;
    return yield { send: { body: "", metadataFor: headers!["www-authenticate"] ?? "" } };
  },
  judge({ transcript }, _facts, found): Finding[] {
    if (!found || found.noise.length > 0) {
      const why = found?.noise[0] ?? "a request without a token does not get 401";
      return [skip(CHECK, "proves-nothing", why)];
    }
    const [metadata] = found.messages as { authorization_servers?: string[] }[];
    if (metadata) {
      const named = asArray(metadata.authorization_servers).some(asString);
      return [named ? pass(CHECK) : fail(CHECK, "the metadata names no authorization server")];
    }
    const challenge = lastRound(transcript).got.http?.headers["www-authenticate"] ?? "";
    // A server with fixed tokens never promised OAuth.
    const verdict = /resource_metadata/i.test(challenge) ? fail : warn;
    return [verdict(CHECK, "no protected-resource metadata is found, so no client can sign in", {
      expected: "metadata at the URL in the challenge, or at the well-known one",
    })];
  },
};
