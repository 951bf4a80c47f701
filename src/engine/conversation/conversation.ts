import { exactText } from "../../common/exact_json.ts";
import { asObject, type JsonObject } from "../../common/json.ts";
import { type Era, eraOf, HEADER } from "../../protocol/era.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import { isRequest, type RequestId } from "../../protocol/jsonrpc.ts";
import type { Mirror } from "../../protocol/mirrored_headers.ts";
import { messageIn, type Round } from "../model/transcript.ts";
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
}

/** What a client remembers while it talks to one server. Whoever reconnects clears `session`. */
export class Conversation {
  session: Session | undefined;
  /** The session that DELETE ended. */
  endedSession: Session | undefined;
  /** A task is opening the session, and any other waits for it. */
  opening = false;
  readonly rateLimit: RateLimit;

  private lastId = 0;
  private lastEra: Era | undefined;

  /** `version` is the revision to propose. */
  constructor(public version: string, private readonly options: ConversationOptions = {}) {
    this.rateLimit = new RateLimit(options.patienceMs);
  }

  /** The era as negotiated, which may be older than the one proposed. */
  get era(): Era {
    const version = this.session?.version ?? this.version;
    if (this.lastEra?.version !== version) this.lastEra = eraOf(version);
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
    return {
      body: exactText(message),
      id: isRequest(message) ? message.id : undefined,
      headers: era.headers(message, { sessionId: this.session?.id, mirrors }),
    };
  }

  /** A request once more, with some other params. No revision lets an id be used twice. */
  renewed(sent: Outgoing, params?: JsonObject): Outgoing {
    if (sent.id === undefined) return sent;
    const [message, id] = [messageIn(sent.body), this.nextId()];
    if (params) message.params = { ...asObject(message.params), ...params };
    return { ...sent, id, body: exactText({ ...message, id }) };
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
    const got = yield* this.rateLimit.outlast(first ?? (yield { send: sent }), function* () {
      return yield { send: renew() };
    });
    return { sent, got };
  }
}
