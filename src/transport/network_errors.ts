import { Failure } from "../common/failure.ts";
import { clip } from "../common/text.ts";
import { NoAnswer } from "./transport.ts";

interface Cause {
  /** Matches the words of `fetch`, the code of `node:https`, or that of Windows, which translates. */
  pattern: RegExp;
  reason: NoAnswer["reason"];
  what: string;
  hint: string;
}

const HANG_UP: Cause = {
  pattern:
    /closed|reset|broken pipe|hang up|aborted|end of file|reading a body|os error 1005[34]|EPIPE/i,
  reason: "closed",
  what: "it closed the connection",
  hint: "Look at the server's log: it may have crashed.",
};

const CAUSES: Cause[] = [
  {
    pattern: /tunnel|proxy|socks/i,
    reason: "unreachable",
    what: "the proxy did not put the connection through",
    hint: "Check HTTPS_PROXY and HTTP_PROXY, or list the host in NO_PROXY.",
  },
  {
    pattern: /refused|os error 10061/i,
    reason: "unreachable",
    what: "the connection was refused",
    hint: "Check that the server is running, and the host and port in the URL.",
  },
  {
    pattern: /dns error|failed to lookup|ENOTFOUND|EAI_AGAIN|os error 1100\d/i,
    reason: "unreachable",
    what: "the DNS lookup of its host name failed",
    hint: "Check the spelling of the host, and your network or VPN.",
  },
  {
    pattern: /certificate.*expired/i,
    reason: "unreachable",
    what: "its TLS certificate has expired",
    hint: "Renew the certificate, or skip the check with -k.",
  },
  {
    pattern: /NotValidForName|not valid for name/i,
    reason: "unreachable",
    what: "its TLS certificate is for another host name",
    hint: "Use the name that the certificate is for, or skip the check with -k.",
  },
  {
    pattern: /CaUsedAsEndEntity/,
    reason: "unreachable",
    what: "its TLS certificate is marked as that of an authority, not of a server",
    hint: "Issue one with basicConstraints CA:FALSE and use --ca-file, or skip the check with -k.",
  },
  {
    pattern: /certificate/i,
    reason: "unreachable",
    what: "its TLS certificate is not trusted",
    hint: "Trust its authority with --ca-file FILE, or skip the check with -k.",
  },
  {
    pattern: /corrupt message|wrong.version.number|handshake/i,
    reason: "unreachable",
    what: "the TLS handshake failed",
    hint: "If the server speaks plain HTTP, use http:// in the URL.",
  },
  {
    pattern:
      /unreachable|no route|timed out|E(?:HOST|NET)UNREACH|ETIMEDOUT|os error 100(?:51|60|65)/i,
    reason: "unreachable",
    what: "the network has no way to its host",
    hint: "Check the host in the URL, and your network, VPN or firewall.",
  },
  {
    pattern: /invalid HTTP|HPE_/i,
    reason: "closed",
    what: "what it sent is not HTTP",
    hint: "Check the port. If the server speaks TLS, use https:// in the URL.",
  },
  HANG_UP,
];

/** Names the cause of a failed request. A Failure or a missing permission passes through. */
export function explainNetworkError(error: unknown, shownUrl: string): unknown {
  if (error instanceof Failure || error instanceof Deno.errors.NotCapable) return error;
  const words = wordsOfError(error);
  const cause = CAUSES.find(({ pattern }) => pattern.test(words));
  const what = cause?.what ?? clip(words, 300);
  const hint = cause?.hint ?? "Check the URL and your network.";
  return new NoAnswer(cause?.reason ?? "closed", `No answer from ${shownUrl}: ${what}.`, hint);
}

/** Whether the server closed the connection. */
export function isHangUp(error: unknown): boolean {
  const words = wordsOfError(error);
  return !(error instanceof Failure) && CAUSES.find((it) => it.pattern.test(words)) === HANG_UP;
}

/** Whether HTTP/2 itself says that the request was not processed: a polite GOAWAY, or a refusal. */
export function isUnprocessed(error: unknown): boolean {
  return /connection error received: not a result of an error|refused stream/.test(
    wordsOfError(error),
  );
}

/** The messages of an error and its causes, less any URL: it may hold a secret, or mislead. */
function wordsOfError(error: unknown): string {
  const parts: string[] = [];
  for (let at = error; at instanceof Error && parts.length < 8; at = at.cause) {
    parts.push(
      "code" in at && typeof at.code === "string" ? `${at.code} ${at.message}` : at.message,
    );
  }
  return (parts.join(": ") || String(error)).replace(
    /\w+:\/\/\S+|(?<=ENOTFOUND |EAI_AGAIN )[a-z\d-]+\.\S+/g,
    "…",
  );
}
