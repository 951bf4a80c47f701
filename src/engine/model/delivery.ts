import type { JsonObject } from "../../common/json.ts";
import type { Wish } from "../../protocol/exchange.ts";
import type { Mirror } from "../../protocol/mirrored_headers.ts";
import type { CursorSource, ListedSource } from "./recipe.ts";
import type { ToolPermit } from "./permit.ts";
import type { RecordsSource } from "./records.ts";

/** How a request is sent, beyond its body. Plain data: a collection carries it on the request. */
export interface Delivery {
  /**
   * By default the request goes in the run's session, which is opened when there is none.
   * "opens": it opens that session. "completes": it is the notification that follows.
   * "own": it needs a connection of its own, and derives no headers.
   * "omitted": it leaves the session header out.
   * "ends": it is the DELETE. "ended": it uses a session that was deleted.
   */
  session?: "opens" | "completes" | "own" | "omitted" | "ends" | "ended";
  /** Sent in place of the derived headers of the same name. */
  headers?: Record<string, string>;
  mirrors?: Mirror[];
  /** A task-only tool is called as it stands, and not made a task. */
  plain?: boolean;
  /** Leaves out the user's credentials. */
  anonymous?: boolean;
  /** The real tool that the request calls. */
  tool?: ToolPermit;
  /** Why the request is never sent. */
  skip?: string;
  /** It is skipped to protect data. That is said only if its tool is switched on. */
  withheld?: "needs-values" | "not-callable";
  /** Values that are known only as the suite runs, put in in this order. */
  bind?: Binding[];
  /** What to keep of a successful result, for later requests. */
  capture?: Capture[];
  /** What the user says when the server asks back: an action, or the fields of a form. */
  answer?: Wish;
  /** Like `bind`, into the fields of `answer`. */
  bindAnswer?: Binding[];
  /** Once its folder has begun, the case is sent even after Ctrl+C. */
  cleanup?: boolean;
  /** Set on a step of a scenario. */
  step?: Turn;
}

/** Where a step stands in its scenario, which decides whether it is sent. */
export interface Turn {
  scenario: string;
  /** Counts from 0, through the steps and on through the clean-up. */
  index: number;
  /** The `{{names}}` that its body shows, and that its bindings fill in. */
  names?: string[];
}

/** The keys and indexes that lead to a place in a JSON value. */
export type Path = (string | number)[];

/** A request that the engine sends on behalf of a case, under the same guard as any other. */
export interface Call {
  method: string;
  params: JsonObject;
  delivery: Delivery;
}

/** A place in a request's `params`, and where its value comes from. */
export interface Binding {
  into: Path;
  from: Source;
}

/** A place in the value of a result, and the slot that keeps it. */
export interface Capture {
  slot: string;
  path: Path;
}

/** Where a value comes from. Each kind has a resolver in the engine's parts. */
export type Source =
  | SlotSource
  | UniqueSource
  | TextSource
  | VariableSource
  | ConvertedSource
  | RecordsSource
  | ListedSource
  | CursorSource;

/** What an earlier request captured. */
export interface SlotSource {
  kind: "slot";
  slot: string;
  /** The call that captures it, which is sent when nothing has, as when a request runs alone. */
  filledBy?: Call;
}

/** Text that nobody else can have, and that differs each time. */
export interface UniqueSource {
  kind: "unique";
}

/** Text put together from pieces. */
export interface TextSource {
  kind: "text";
  pieces: (string | Source)[];
}

/** The text of one of the user's variables. */
export interface VariableSource {
  kind: "variable";
  name: string;
}

/** Another source's text, read as JSON, or encoded for a whole URI or for a part of one. */
export interface ConvertedSource {
  kind: "converted";
  to: "json" | "uri" | "uri-part";
  from: Source;
}
