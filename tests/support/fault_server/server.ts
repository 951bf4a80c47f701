/** A correct server with a twist. It is written from the specification, not from our checks. */
import { httpHandler } from "../../../examples/demo_server/http.ts";
import { ERAS } from "../../../examples/demo_server/protocol.ts";
import { asObject, type JsonObject } from "../../../src/common/json.ts";
import { serve } from "../servers.ts";
import { catalogOf } from "./catalog.ts";
import { CONTRACT } from "./contract.ts";
import { edited, type Edits } from "./edits.ts";

/** One of the two eras. */
export type EraName = "modern" | "legacy";

/** A request on its way to the correct server. */
export interface Call {
  era: EraName;
  url: string;
  httpMethod: string;
  headers: Headers;
  /** Empty when the body is no JSON object. */
  message: JsonObject;
  params: JsonObject;
  /** Sent on in place of the body that came. */
  rewritten?: JsonObject;
  /** The session that the correct server opened last. */
  lastSession: string;
}

/** An answer on its way back. Text, bytes and streams are sent as they are. */
export interface Reply {
  status: number;
  headers: Headers;
  body: JsonObject | string | Blob | ReadableStream | null;
}

/** Stands between the client and the correct server, which `next` asks. */
export type Around = (call: Call, next: () => Promise<Reply>) => Reply | Promise<Reply>;

/** How a server differs from the correct one. */
export interface Twist {
  /** Edits to the contract, made before it is stored and kept afterwards. */
  publish?: Edits;
  /** Edits to the contract, made after it is stored. */
  drift?: Edits;
  /** By tool: edits to the schema that it holds arguments to, which no listing shows. */
  enforce?: Record<string, Edits>;
  /** The revisions spoken, newest first, when they are not all those of the era. */
  versions?: string[];
  /** Outermost first. */
  around?: Around[];
}

/** Starts the server. `called` gets the tool name of every call that arrives, accepted or not. */
export function faultServer(era: EraName, twist: Twist = {}) {
  const versions = twist.versions ?? ERAS.get(era)!;
  const contract = edited(edited(CONTRACT, twist.publish), twist.drift);
  const correct = httpHandler(catalogOf(contract, versions[0]!, twist.enforce), versions);
  const called: string[] = [];
  let lastSession = "";

  const server = serve(async (request) => {
    const text = await request.text();
    const message = parsed(text);
    const params = asObject(message.params);
    const headers = new Headers(request.headers);
    const call: Call = {
      era,
      url: request.url,
      httpMethod: request.method,
      headers,
      message,
      params,
      lastSession,
    };
    if (message.method === "tools/call") called.push(String(params.name));

    const through = async ([around, ...rest]: Around[]): Promise<Reply> => {
      if (around) return await around(call, () => through(rest));
      const body = call.rewritten ? JSON.stringify(call.rewritten) : text || null;
      const response = await correct(
        new Request(request.url, { method: request.method, headers, body }),
      );
      lastSession = response.headers.get("Mcp-Session-Id") ?? lastSession;
      const answer = response.body && await response.json();
      return { status: response.status, headers: response.headers, body: answer };
    };
    const { body, ...init } = await through(twist.around ?? []);
    const raw = body === null || typeof body === "string" || body instanceof Blob ||
      body instanceof ReadableStream;
    return new Response(raw ? body : JSON.stringify(body), init);
  });
  return { ...server, called };
}

function parsed(text: string): JsonObject {
  try {
    return asObject(JSON.parse(text));
  } catch {
    return {};
  }
}
