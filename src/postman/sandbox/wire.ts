import type { Task } from "../../engine/conversation/task.ts";
import { Failure } from "../../common/failure.ts";
import { CONTENT_HEADERS, HEADER } from "../../protocol/era.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import { mergeHeaders } from "../../protocol/headers.ts";
import { withoutVariables } from "../names.ts";
import type { HttpCall, Io } from "./io.ts";
import { type Pm, resolved } from "./pm.ts";
import type { Routes } from "./routes.ts";
import { absoluteUrl } from "./saved_request.ts";
import type { TokenSource } from "./token.ts";

/** The headers that the script derives, whatever the saved request shows. */
const DERIVED = /^mcp-(?:protocol-version|session-id|method|name|param-.*)$/i;

/** A message that has gone out as the saved request. */
export interface Sent {
  headers: Record<string, string>;
  answer: Exchange;
}

/** The way to the server for one saved request: its URL, the user's headers, and the token. */
export class Wire {
  readonly url: string;
  /** The request's own headers, resolved. One left empty is not sent. */
  private readonly userHeaders: Record<string, string> = {};
  private readonly userAuthorization: string | undefined;

  constructor(pm: Pm, private readonly tokens: TokenSource, private readonly routes: Routes) {
    this.url = absoluteUrl(resolved(pm, pm.request.url.toString()));
    for (const { key, value, disabled } of pm.request.headers.all()) {
      const text = disabled || DERIVED.test(key) ? "" : resolved(pm, String(value ?? ""));
      if (text === "") continue;
      if (key.toLowerCase() === "authorization") this.userAuthorization = text;
      else this.userHeaders[key] = text;
    }
    // A token that the app's OAuth helper got reaches the request, but not the script's own.
    const { auth } = pm.request;
    const helperToken = auth?.parameters().get(auth.type === "oauth2" ? "accessToken" : "token");
    if (helperToken) this.userAuthorization ??= `Bearer ${resolved(pm, String(helperToken))}`;
  }

  /** Every header of a request. */
  *headers(pm: Pm, outgoing: Outgoing, renewToken = false): Io<Record<string, string>> {
    if (outgoing.headers?.[HEADER.session]?.includes("{{")) {
      throw new Failure("failed", "the session id holds braces, which Postman would resolve");
    }
    const authorization = outgoing.anonymous
      ? undefined
      : this.userAuthorization ?? (yield* this.tokens.header(pm, renewToken));
    return mergeHeaders(
      CONTENT_HEADERS,
      this.userHeaders,
      { Authorization: authorization },
      outgoing.headers,
    );
  }

  /** Runs a task of the engine, sending each request that it asks for. */
  *run<T>(pm: Pm, task: Task<T>): Io<T> {
    let step = task.next();
    while (!step.done) {
      const effect = step.value;
      let exchange: Exchange;
      try {
        if ("send" in effect) exchange = yield* this.answer(pm, effect.send);
        else if ("waitMs" in effect) exchange = yield effect.waitMs;
        else exchange = yield* this.sendAll(pm, effect.sendAll, effect.answers);
      } catch (error) {
        step = task.throw(error);
        continue;
      }
      step = task.next(exchange);
    }
    return step.value;
  }

  /** The answer that counts: redirects are followed, and an expired token is renewed once. */
  *answer(pm: Pm, outgoing: Outgoing, sent?: Sent): Io<Exchange> {
    const headers = sent?.headers ?? (yield* this.headers(pm, outgoing));
    const first = yield* this.send(outgoing, headers, sent?.answer);
    const usedToken = !outgoing.anonymous && !this.userAuthorization &&
      this.tokens.issued.length > 0;
    if (first.http?.status !== 401 || !usedToken) return first;
    return yield* this.send(outgoing, yield* this.headers(pm, outgoing, true));
  }

  /** Calls that may be redirected take the saved request's place, and so go one after another. */
  private *sendAll(pm: Pm, messages: Outgoing[], answers: Exchange[]): Io<Exchange> {
    const url = this.routes.current(this.url);
    const calls: HttpCall[] = [];
    for (const outgoing of messages) {
      if (!this.routes.isDirect(url)) answers.push(yield* this.answer(pm, outgoing));
      else calls.push({ ...this.callOf(outgoing, yield* this.headers(pm, outgoing)), url });
    }
    return yield calls.length > 0 ? { calls, answers } : 0;
  }

  private send(outgoing: Outgoing, headers: Sent["headers"], answer?: Exchange): Io<Exchange> {
    return this.routes.follow(this.callOf(outgoing, headers), answer);
  }

  private callOf(outgoing: Outgoing, headers: Sent["headers"]): HttpCall {
    const { httpMethod: method = "POST", body, anonymous } = outgoing;
    return { url: this.url, method, headers, body: withoutVariables(body), anonymous };
  }
}
