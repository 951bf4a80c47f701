import { Failure } from "../../common/failure.ts";
import { asObject, asString } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { basicCredentials, isLoopback, renewalTime } from "../../protocol/tokens.ts";
import { VARIABLE } from "../names.ts";
import type { Io } from "./io.ts";
import { type Pm, variable } from "./pm.ts";
import type { Routes } from "./routes.ts";

/** The client-credentials token of a run. It lives in memory, so no export can hold it. */
export class TokenSource {
  /** Every token that was handed out, for redaction. */
  readonly issued: string[] = [];
  private current: { header: string; client: string; renewAt: number } | undefined;

  /** Asking again with credentials that were denied gets a client locked out. */
  private readonly denials = new Map<string, Failure>();

  constructor(private readonly secretInBody: boolean, private readonly routes: Routes) {}

  /** The `Authorization` header, when the user has filled in a client. */
  *header(pm: Pm, renew = false): Io<string | undefined> {
    const url = variable(pm, VARIABLE.tokenUrl);
    const client = url && variable(pm, VARIABLE.clientId);
    if (!client) return undefined;
    if (renew || this.current?.client !== client || Date.now() >= this.current.renewAt) {
      const { token, renewAt } = yield* this.fetch(pm, url, client);
      this.issued.push(token);
      this.current = { header: `Bearer ${token}`, client, renewAt };
    }
    return this.current.header;
  }

  private *fetch(pm: Pm, url: string, client: string): Io<{ token: string; renewAt: number }> {
    if (!/^https:/i.test(url) && !isLoopback(url)) {
      throw new Failure("credentials", `${VARIABLE.tokenUrl} must be https, or on loopback`);
    }
    const secret = variable(pm, VARIABLE.clientSecret);
    const credentials = JSON.stringify([url, client, secret]);
    if (this.denials.has(credentials)) throw this.denials.get(credentials);
    const form = Object.entries({
      grant_type: "client_credentials",
      scope: variable(pm, VARIABLE.scope),
      resource: variable(pm, VARIABLE.resource),
      ...this.secretInBody && { client_id: client, client_secret: secret },
    }).filter(([, value]) => value);
    const basic = basicCredentials(client, secret);
    const askedAt = Date.now();
    const exchange = yield* this.routes.once({
      url,
      isForToken: true,
      method: "POST",
      headers: {
        "Content-Type": "application/x-www-form-urlencoded",
        Accept: "application/json",
        ...!this.secretInBody && { Authorization: `Basic ${basic}` },
      },
      body: form.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&"),
    });

    const answer = asObject(exchange.messages[0]);
    const token = asString(answer.access_token);
    // Postman would resolve braces in a header as a variable.
    if (token && !token.includes("{{")) {
      return { token, renewAt: renewalTime(askedAt, answer.expires_in) ?? Infinity };
    }
    const why = exchange.broken ??
      `HTTP ${exchange.http?.status}, ${show(answer.error_description ?? answer.error)}`;
    const check = `check ${VARIABLE.clientId} and ${VARIABLE.clientSecret}`;
    const failure = new Failure(
      "credentials",
      `the token endpoint gave no token (${why}); ${check}`,
    );
    const status = exchange.http?.status ?? 500;
    if (status < 500 && status !== 429) this.denials.set(credentials, failure);
    throw failure;
  }
}
