/** Sends a call that asked for input again, to see what the server does with other answers. */
import { exactText } from "../../common/exact_json.ts";
import { asObject, type JsonObject } from "../../common/json.ts";
import { ASK } from "../../protocol/capabilities.ts";
import { META } from "../../protocol/era.ts";
import type { Wish } from "../../protocol/exchange.ts";
import { metaOf } from "../../protocol/notifications.ts";
import { deletion } from "../../protocol/sessions.ts";
import type { AlteredState } from "../checks/other_answers.ts";
import { Conversation } from "../conversation/conversation.ts";
import { converse } from "../conversation/converse.ts";
import { openSession } from "../conversation/session.ts";
import type { Task } from "../conversation/task.ts";
import { asksIn, isAccepted, isDeclined, needsUser } from "../model/asks.ts";
import type { Finding } from "../model/finding.ts";
import { lastRound, messageIn, type Round, type Transcript } from "../model/transcript.ts";
import type { Prepared, Trial } from "../model/trial.ts";
import { noteOutcome, tidyAfter } from "../records/aftercare.ts";
import { prepare } from "../run/prepare.ts";
import type { RunState } from "../run/run_state.ts";

/** What became of the same call with other answers, and with fewer capabilities. */
export interface InputProbes {
  declined: Transcript[];
  undeclaring: { declared: JsonObject; transcript: Transcript }[];
  state?: AlteredState;
  leftovers: Finding[];
}

/** Whether a call showed that it depends on what the client declares. */
export function dependsOnClient(transcript: Transcript, { talk }: RunState): boolean {
  return asksIn(transcript).some((ask) =>
    ask.answer?.result &&
    (needsUser(ask) || ask.request.method === ASK.roots && ask.among === undefined)
  ) ||
    (talk.era.typesResults && transcript.task !== undefined);
}

/** Declines and cancels the call's form, takes its capability away, and alters its state. */
export function* probeInputs(trial: Trial, run: RunState): Task<InputProbes> {
  const { transcript, outgoing, delivery } = trial;
  const { talk } = run;
  const state = yield* alterState(trial, run);
  const probes: InputProbes = { declined: [], undeclaring: [], state, leftovers: [] };
  const forms = asksIn(transcript).filter(({ request }) => request.method === ASK.elicitation);
  for (const action of ["decline", "cancel"] as const) {
    if (forms.length === 0 || asObject(forms[0]!.answer?.result).action === action) continue;
    const again = yield* sendAgain(trial, run, probes.leftovers, action);
    if (again) probes.declined.push(again);
  }
  // Declining the first form never reaches the last.
  if (forms.length > 1 && forms.every(isAccepted) && !outgoing.mayWrite) {
    const call = { ...talk.again(outgoing), replayed: forms.slice(0, -1) };
    probes.declined.push(yield* converse(talk, talk.answering(call, "decline")));
  }
  // A server that cannot ask may go ahead: with a declined write, or with one that nothing undoes.
  const isTracked = delivery.bind?.some(({ from }) =>
    from.kind === "records" && (from.creates || from.does)
  );
  if (outgoing.mayWrite && (forms.some(isDeclined) || !isTracked)) return probes;
  // Two processes of one server must not write to the same store.
  if (talk.era.hasSessions && outgoing.mayWrite && !lastRound(transcript).got.http) {
    return probes;
  }
  const visits = forms.some(({ request }) => asObject(request.params).mode === "url");
  for (const declared of visits ? [{}, { elicitation: {} }] : [{}]) {
    const again = yield* sendAgain(trial, run, probes.leftovers, "decline", declared);
    if (again) probes.undeclaring.push({ declared, transcript: again });
  }
  return probes;
}

/** A call that may write passes its guard again, gets records of its own, and is tidied up after. */
function* sendAgain(
  { outgoing, delivery, planned }: Trial,
  run: RunState,
  leftovers: Finding[],
  answer: Wish,
  declared?: JsonObject,
): Task<Transcript | undefined> {
  const { talk } = run;
  const bind = outgoing.mayWrite ? delivery.bind : undefined;
  const message = messageIn(
    talk.renewed({ ...outgoing, body: bind ? planned! : outgoing.body }).body,
  );
  if (declared && talk.era.needsMeta) metaOf(message)[META.clientCapabilities] = declared;
  const prepared = yield* prepare(
    exactText(message),
    { ...delivery, bind, answer, bindAnswer: undefined, capture: undefined },
    run,
  );
  if ("check" in prepared) return undefined;
  const transcript = declared && talk.era.hasSessions
    ? yield* inOtherSession(prepared, declared, run)
    : yield* converse(talk, prepared.outgoing);
  const followed = { ...prepared, transcript };
  yield* noteOutcome(followed, {}, run);
  leftovers.push(...yield* tidyAfter(followed, run));
  return transcript;
}

/** A legacy client declares its capabilities once, so fewer of them need another connection. */
function* inOtherSession(
  { outgoing }: Prepared,
  capabilities: JsonObject,
  { talk }: RunState,
): Task<Transcript> {
  const client = { capabilities, answer: "decline" as const };
  const other = new Conversation(talk.era.version, { idPrefix: "other-", client, apart: true });
  other.taskLimitMs = talk.taskLimitMs;
  try {
    const refusal = yield* openSession(other);
    if (refusal) return { rounds: [refusal] };
    return yield* converse(other, other.inSession(other.answering(outgoing)));
  } finally {
    const ending = deletion(other.session ?? { version: other.version });
    yield { send: { ...ending, apart: other, parting: true } };
  }
}

/** Altered state might name another record, so only a call that reads is given any. */
function* alterState(
  { transcript, outgoing }: Trial,
  { talk }: RunState,
): Task<AlteredState | undefined> {
  const original = lastRound(transcript);
  const { requestState } = asObject(messageIn(original.sent.body).params);
  if (outgoing.mayWrite || typeof requestState !== "string") return undefined;
  const send = (state: string): Task<Round> =>
    talk.deliver(talk.renewed(original.sent, { requestState: state }));
  const sealed = /.[.:|][\w+/-]{32,}=*$/.test(requestState);
  const state = sealed ? changed(requestState, /.(?=.{12}$)/) : withOtherText(requestState);
  if (state === requestState) return undefined;
  const altered = yield* send(state);
  return { original, altered, sealed, repeated: sealed ? undefined : yield* send(requestState) };
}

/** The state with another last letter or digit, within its Base64 if it is readable text in that. */
function withOtherText(state: string): string {
  const last = /[a-z\d](?=[^a-z\d]*$)/i;
  const text = /^(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2,3}=*)?$/i.test(state)
    ? atob(state.replace(/=+$/, ""))
    : "";
  return /^[{[][ -~]+$/.test(text) ? btoa(changed(text, last)) : changed(state, last);
}

function changed(text: string, place: RegExp): string {
  return text.replace(
    place,
    (it) => /\d/.test(it) ? String((+it + 1) % 10) : /a/i.test(it) ? "b" : "a",
  );
}
