import { exactText } from "../../common/exact_json.ts";
import { asObject, type JsonObject } from "../../common/json.ts";
import { ASK } from "../../protocol/capabilities.ts";
import { type Era, eraOf, HEADER, META } from "../../protocol/era.ts";
import type { Exchange, Outgoing, Wish } from "../../protocol/exchange.ts";
import { isRequest, type RequestId } from "../../protocol/jsonrpc.ts";
import type { Mirror } from "../../protocol/mirrored_headers.ts";
import { answerTo, type ClientSide } from "../answering/answers.ts";
import { messageIn, type Round } from "../model/transcript.ts";
import { renewToken } from "../../protocol/progress_token.ts";
import { RateLimit } from "./rate_limit.ts";
import type { Task } from "./task.ts";

/** An open legacy session. A server need not give it an id. */
export interface Session {
  id?: string;
  version: string;
  /** What the server declared. Unknown for a session taken over from an earlier run. */
  capabilities?: JsonObject;
  /** `initialize` was answered, but the notification that follows has not been sent. */
  unfinished?: boolean;
}

/** What differs between those who talk to a server. */
export interface ConversationOptions {
  /** Starts each id, which keeps it apart from those of a suite. Without one, ids are numbers. */
  idPrefix?: string;
  /** The longest wait for a rate limit, if that is less than a minute. */
  patienceMs?: number;
  /** By default the client declares nothing. */
  client?: ClientSide;
  /** It needs a connection beside the run's own. */
  apart?: boolean;
}

/** What a client remembers while it talks to one server. Whoever reconnects clears `session`. */
export class Conversation {
  session: Session | undefined;
  /** The session that DELETE ended. */
  endedSession: Session | undefined;
  /** A task is opening the session, and any other waits for it. */
  opening = false;
  /** Puts a form to a person. It returns nothing to leave the answer to the rules. */
  askUser: ((form: JsonObject) => JsonObject | undefined) | undefined;
  /** The longest that a task is followed; 0 for no limit. */
  taskLimitMs = 60_000;
  readonly rateLimit: RateLimit;

  private lastId = 0;
  private lastEra: Era | undefined;
  private side: ClientSide;

  /** `version` is the revision to propose. */
  constructor(public version: string, private readonly options: ConversationOptions = {}) {
    this.rateLimit = new RateLimit(options.patienceMs);
    this.side = options.client ?? { capabilities: {} };
  }

  /** What the client declares, and says when it is asked. */
  get client(): ClientSide {
    return this.side;
  }

  set client(side: ClientSide) {
    this.side = side;
    this.lastEra = undefined;
  }

  /** The era as negotiated, which may be older than the one proposed. */
  get era(): Era {
    const version = this.session?.version ?? this.version;
    if (this.lastEra?.version !== version) this.lastEra = eraOf(version, this.side.capabilities);
    return this.lastEra;
  }

  /** An id that has not been used. */
  nextId(): RequestId {
    const { idPrefix } = this.options;
    return idPrefix === undefined ? ++this.lastId : `${idPrefix}${++this.lastId}`;
  }

  /** A new request, ready to send in the session. */
  request(method: string, params?: JsonObject, mirrors?: Mirror[]): Outgoing {
    return this.outgoing(this.era.request(this.nextId(), method, params), mirrors);
  }

  /** Any message, ready to send in the session. */
  outgoing(message: JsonObject, mirrors?: Mirror[], era = this.era): Outgoing {
    return this.answering({
      body: exactText(message),
      id: isRequest(message) ? message.id : undefined,
      headers: era.headers(message, { sessionId: this.session?.id, mirrors }),
    });
  }

  /** A message, with the way to answer what the server asks on its account. */
  answering(message: Outgoing, wish?: Wish): Outgoing {
    const { serverMayAsk } = this.era;
    const call: Outgoing = {
      ...message,
      wish,
      apart: this.options.apart ? this : undefined,
      listens: serverMayAsk &&
        (this.options.apart || Object.keys(this.side.capabilities).length > 0),
      respond: (request, own) =>
        serverMayAsk ? this.answer(request, own ? call : undefined) : undefined,
    };
    return call;
  }

  /** What the client has declared for a call: in the modern era, each says so itself. */
  declaredFor(call?: Outgoing): JsonObject {
    if (!call || !this.era.needsMeta) return this.side.capabilities;
    return asObject(asObject(asObject(messageIn(call.body).params)._meta)[META.clientCapabilities]);
  }

  /** The `result` or `error` for a request of the server, which `call` is known to have caused. */
  answer(request: JsonObject, call?: Outgoing): JsonObject {
    const { message } = asObject(request.params);
    const earlier = call?.replayed?.find((it) => asObject(it.request.params).message === message);
    if (earlier?.answer) return earlier.answer;
    const answer = call?.wish ?? this.side.answer;
    const client = { ...this.side, capabilities: this.declaredFor(call), answer };
    const byRule = answerTo(request, client, !call || call.mayWrite === true);
    const isForm = request.method === ASK.elicitation && byRule.result;
    const result = isForm && this.askUser?.(asObject(request.params));
    return result ? { result } : byRule;
  }

  /** A request once more, in the session that is open now. */
  again(sent: Outgoing): Outgoing {
    return this.inSession(this.renewed(sent));
  }

  /** A request once more, with some other params. No revision lets an id be used twice. */
  renewed(sent: Outgoing, params?: JsonObject): Outgoing {
    if (sent.id === undefined) return sent;
    const [message, id] = [messageIn(sent.body), this.nextId()];
    if (params) message.params = { ...asObject(message.params), ...params };
    message.id = id;
    renewToken(message);
    return { ...sent, id, body: exactText(message) };
  }

  /** A message that names a session, moved to the one that is open now. */
  inSession(sent: Outgoing): Outgoing {
    const id = this.session?.id;
    if (id === undefined || sent.headers?.[HEADER.session] === undefined) return sent;
    return { ...sent, headers: { ...sent.headers, [HEADER.session]: id } };
  }

  /** Sends a message, and again after each 429. `first` is its answer, if it has been sent. */
  *deliver(message: Outgoing, first?: Exchange): Task<Round> {
    let sent = message;
    if (!first) yield* this.rateLimit.pause();
    const renew = (): Outgoing => sent = this.renewed(sent);
    const got = yield* this.rateLimit.outlast(
      first ?? (yield { send: sent }),
      function* (): Task<Exchange> {
        return yield { send: renew() };
      },
    );
    return { sent, got };
  }
}
