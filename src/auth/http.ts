import { Failure } from "../common/failure.ts";
import type { JsonObject } from "../common/json.ts";
import { clip, oneLine } from "../common/text.ts";
import { USER_AGENT } from "../common/version.ts";
import { isLoopback } from "../protocol/tokens.ts";
import { readBody } from "../transport/bodies.ts";
import { createFetch } from "../transport/fetcher.ts";
import { objectIn } from "../transport/messages.ts";
import { explainNetworkError } from "../transport/network_errors.ts";
import { Deadline } from "../transport/waiting.ts";
import type { AuthContext } from "./context.ts";

/** A request for metadata, a client or a token. */
export interface Question {
  method?: string;
  headers?: Record<string, string>;
  body?: string | URLSearchParams;
}

/** The answer to a {@link Question}. */
export interface Answer {
  status: number;
  /** Where a redirect leads. */
  location?: string;
  /** The body; empty unless it is a JSON object. */
  json: JsonObject;
}

/** Text from a server, fit to be quoted in a message. */
export function quoted({ secrets }: AuthContext, text: string): string {
  return clip(oneLine(secrets.redact(text)), 300);
}

/**
 * A URL that is fit for tokens, or for metadata that says where they go: https, or loopback when
 * the MCP server is there too. A remote server must not point us at this machine's services.
 */
export function secureUrl(context: AuthContext, text: string, role: string): URL {
  const url = URL.parse(text);
  const local = url?.protocol === "http:" && isLoopback(url.origin) &&
    isLoopback(new URL(context.target.url).origin);
  if (url && (url.protocol === "https:" || local)) return url;
  throw new Failure(
    "credentials",
    `The ${role} is ${quoted(context, text)}, which is not an https URL.`,
    "OAuth needs https, except for a server on this machine (localhost, 127.0.0.1 or [::1]).",
  );
}

/** Sends one request, and follows no redirect. The user's headers stay in the server's origin. */
export async function ask(context: AuthContext, url: URL, question: Question): Promise<Answer> {
  const { target } = context;
  const { method = "GET", body } = question;
  const headers = new Headers(url.origin === new URL(target.url).origin ? target.headers : {});
  headers.delete("authorization");
  const ours = { "user-agent": USER_AGENT, accept: "application/json" };
  for (const header of Object.entries({ ...ours, ...question.headers })) headers.set(...header);
  const shown = quoted(context, url.origin + url.pathname);
  using deadline = deadlineFor(context, shown);
  const { signal } = deadline;
  try {
    const response = await createFetch(target)(url, {
      method,
      headers,
      body: body?.toString(),
      signal,
      // A code or a refresh token works once, so it must not meet a connection that is closing.
      newConnection: body !== undefined,
    });
    const { status } = response;
    context.debug(`OAuth: ${method} ${shown}: HTTP ${status}`);
    const location = status >= 300 && status < 400 && response.headers.get("location");
    return {
      status,
      location: location || undefined,
      json: objectIn(await readBody(response)) ?? {},
    };
  } catch (error) {
    throw signal.aborted ? signal.reason : explainNetworkError(error, shown);
  }
}

/** Ends one request on the target's timeout, or on Ctrl+C. */
export function deadlineFor({ target, signal }: AuthContext, shownUrl: string): Deadline {
  return new Deadline(
    target.timeoutMs,
    [signal],
    (limit) => `No answer from ${shownUrl} ${limit}.`,
  );
}

/** A failure that may pass, when a status says so. It must not be taken for a "no". */
export function outageAt(context: AuthContext, url: string, status: number): Failure | undefined {
  if (status < 500 && status !== 429) return undefined;
  return new Failure(
    "failed",
    `${quoted(context, url)} answered HTTP ${status}.`,
    "Try again later.",
  );
}
