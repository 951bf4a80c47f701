import { Failure } from "../common/failure.ts";
import { shellQuote } from "../common/shell.ts";
import type { Protection } from "../protocol/snapshot.ts";
import type { Authorizer } from "../transport/transport.ts";
import { bearerChallenge, union } from "./challenge.ts";
import { givenClient } from "./client_identity.ts";
import type { AuthContext } from "./context.ts";
import { quoted } from "./http.ts";
import type { Reception } from "./probe.ts";
import { describeProtection } from "./protection.ts";
import { accessibleFolder, readEntry } from "./store.ts";
import type { Challenge, Login, Tokens, TokenSource } from "./types.ts";

type Refusal = Parameters<Authorizer["recover"]>[0];

/** A server that names one more missing scope each time is not followed for ever. */
const STEP_UPS = 10;

/** Holds the token of one command, and decides when another one is worth getting. */
export class TokenKeeper {
  /** Why the last refusal could not be recovered, and what to run or set. */
  advice?: string;
  private source?: TokenSource;
  private tokens?: Tokens;
  /** The one change of tokens under way, which all requests wait for. */
  private changing?: Promise<boolean>;
  /** Whether the server has ever accepted the token. */
  private hasServed = false;
  /** Why there are no more tokens to be had. Asking again could lock the client out. */
  private final?: Failure;
  private readonly scopesTried = new Set<string>();
  private anonymous?: Reception;

  constructor(private readonly context: AuthContext, login: Login | undefined) {
    if (!login?.tokens) return;
    this.tokens = { ...login.tokens, inherited: true };
    this.source = storedLogin(context, login);
  }

  /** The header for the next request. A token that is about to expire is replaced first. */
  async header(): Promise<string | undefined> {
    const { tokens } = this;
    if (tokens?.renewAt !== undefined && Date.now() >= tokens.renewAt && !this.changing) {
      // One try: if it fails, the token serves until it is refused.
      this.tokens = { ...tokens, renewAt: undefined };
      this.change(() => this.renew());
    }
    await this.changing?.catch((error) => {
      if (!(error instanceof Deno.errors.NotCapable)) throw error;
    });
    return this.current();
  }

  /** Hears that a request with this header was not refused. */
  accepted(sent: string): void {
    if (sent === this.current()) this.hasServed = true;
  }

  /** Hears of a 401 or 403. True when there is now a better token. */
  async recover({ status, challenge: header, sent }: Refusal): Promise<boolean> {
    const challenge = bearerChallenge(header);
    if (status === 401 && sent === undefined) this.anonymous ??= { status, challenge };
    while (this.changing) await this.changing;
    if (sent !== this.current()) return true;
    const lacksScope = challenge?.error === "insufficient_scope";
    if (sent === undefined && (status === 401 || challenge)) {
      return this.change(() => this.renew(challenge));
    }
    if (lacksScope) return this.change(() => this.widen(challenge.scopes));
    if (status !== 401) {
      this.advice = undefined;
      return false;
    }
    // When a new token has never been accepted, the next would fare no better.
    if (this.hasServed || this.tokens?.inherited || this.final) {
      return this.change(() => this.renew());
    }
    this.advice = "The server refuses a token that its authorization server has just issued. " +
      `Check the audience that it expects, or sign in again: ${this.loginCommand()}`;
    return false;
  }

  /** How the server hands out tokens, if it wants any. */
  protection(): Promise<Protection | undefined> {
    return describeProtection(this.context, this.anonymous, this.source?.grant);
  }

  private current(): string | undefined {
    return this.tokens && `Bearer ${this.tokens.access}`;
  }

  private loginCommand(): string {
    return `mcp2postman login ${this.context.targetFlags}`;
  }

  private change(obtain: () => Promise<Tokens>): Promise<boolean> {
    const attempt = async (): Promise<boolean> => {
      try {
        this.tokens = await obtain();
        this.hasServed = false;
        this.advice = undefined;
        return true;
      } catch (error) {
        if (!(error instanceof Failure) || error.kind === "cancelled") throw error;
        this.advice = [error.message, error.hint].filter(Boolean).join("\n");
        return false;
      }
    };
    return this.changing = attempt().finally(() => this.changing = undefined);
  }

  private async renew(challenge?: Challenge): Promise<Tokens> {
    if (this.final) throw this.final;
    try {
      this.source ??= await this.firstSource(challenge);
      return await this.source.renew(this.tokens);
    } catch (error) {
      if (error instanceof Failure && error.kind === "credentials") this.final = error;
      throw error;
    }
  }

  private async widen(needed: string[]): Promise<Tokens> {
    const held = this.source?.grant.scopes ?? [];
    const scopes = union(held, needed);
    const wanted = quoted(this.context, needed.join(" "));
    const lack = `The token lacks ${wanted ? `the scope "${wanted}"` : "a scope"}.`;
    if (scopes.length === held.length) {
      const hint = wanted
        ? "It was asked for: have the authorization server grant it."
        : "The server does not say which: name it with --scope.";
      throw new Failure("credentials", lack, hint);
    }
    if (!this.source?.widen) {
      const command = `${this.loginCommand()} --scope ${shellQuote(scopes.join(" "))}`;
      throw new Failure("credentials", lack, `Sign in again to add it: ${command}`);
    }
    if (this.scopesTried.has(wanted) || this.scopesTried.size >= STEP_UPS) {
      throw new Failure("credentials", lack, "Have the authorization server grant it.");
    }
    this.scopesTried.add(wanted);
    return await this.source.widen(scopes);
  }

  private async firstSource(challenge: Challenge | undefined): Promise<TokenSource> {
    const client = givenClient(this.context);
    if (client?.secret || client?.method) {
      const { clientCredentials } = await import("./client_credentials.ts");
      return clientCredentials(this.context, client, challenge);
    }
    const folder = accessibleFolder("read");
    // A damaged token file has not mattered until now: this throws if there is one.
    if (folder) readEntry(this.context, folder);
    const missing = `${client ? "" : "pass --client-id and "}set MCP2POSTMAN_CLIENT_SECRET`;
    const hints = [
      `For client credentials, ${missing}.`,
      'For a token or key that you have, pass -H "Authorization: Bearer …".',
      ...folder ? [] : ["Deno finds a stored sign-in only with --allow-env --allow-read."],
    ];
    throw new Failure("credentials", `To sign in, run: ${this.loginCommand()}`, hints.join("\n"));
  }
}

function storedLogin(context: AuthContext, grant: Login): TokenSource {
  return {
    grant,
    renew: async (stale) => (await import("./stored_login.ts")).renewLogin(context, stale),
  };
}
