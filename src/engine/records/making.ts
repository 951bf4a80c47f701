/** Creates the records that a request is about, before it is sent. */
import { exactText } from "../../common/exact_json.ts";
import { asObject, getOwn, isObject, type Json, type JsonObject } from "../../common/json.ts";
import type { Task } from "../conversation/task.ts";
import { recordsOf } from "../data/records.ts";
import { type Finding, skip } from "../model/finding.ts";
import { valueAt } from "../model/path.ts";
import { type OwnKey, ownKeyIn, type RecordKind, type RecordsSource } from "../model/records.ts";
import type { BoundValue } from "../model/trial.ts";
import { whyNotCalled } from "../run/guard.ts";
import type { Resolution, Resolver, RunState } from "../run/run_state.ts";
import { tidy } from "./cleanup.ts";
import { Ledger, type OwnRecord, type Scope, scopeKey, type Use } from "./ledger.ts";
import { stemOf, withMarks } from "./marks.ts";
import { folded, marksIn, valuesByName } from "./texts.ts";
import { keyFor, listedSoon, look, prove } from "./proof.ts";
import { send, withKeys } from "./steps.ts";

/** How many records the valid cases of one tool may leave behind, and as many the invalid ones. */
const MOST_LEFT = 4;
/** After this many records in a row without a key, no more are created. */
const MOST_MISSES = 2;

/** Fills in the placeholders in a request's arguments. */
export const records: Resolver<RecordsSource> = function* (source, context, run): Task<Resolution> {
  const { params, delivery } = context;
  const ledger = run.store(Ledger);
  const maker = new Maker(source, `${delivery.tool!.name} ${source.sparing}`, run);
  const [marked, marks] = withMarks(asObject(params.arguments), run);
  const scope: Scope = new Map();
  const args = yield* maker.fill(marked, scope);
  const kind = maker.kind(source.creates ?? "");
  if (!args || kind && maker.hasLeftEnough()) {
    yield* tidy(run);
    return { finding: maker.obstacle! };
  }

  // Somebody has edited the request, so that it is no longer about a record of ours.
  if (scope.size === 0 && source.does && delivery.answer === "accept") delete delivery.answer;
  const use: Use = { source, scope, marks, creating: [], subject: subjectIn(scope) };
  if (source.watch && use.subject) {
    const { subject } = use;
    const list = yield* listedSoon(subject, run);
    const isSpared = source.watch === "unread" && list?.ours !== undefined;
    use.before = { list, get: isSpared ? undefined : yield* look(subject, "get", run) };
  }
  if (kind) use.creating = yield* maker.note(kind, args, marks, scope);
  ledger.use = use;
  return { value: args, values: boundValues(asObject(params.arguments), args, maker) };
};

/** The attributes that were filled in, each with the origin of its key. */
function boundValues(planned: JsonObject, args: JsonObject, maker: Maker): BoundValue[] {
  return Object.keys(args).filter((it) => exactText(args[it]!) !== exactText(planned[it]!)).map(
    (name) => {
      const values = [...valuesByName({ value: planned[name] }).values()];
      const kind = maker.kind(values.map(String).map(ownKeyIn).find(Boolean)?.noun ?? "");
      const origin = kind && `our own ${kind.noun}, from ${kind.create.delivery.tool.name}`;
      return { into: ["arguments", name], value: args[name]!, origin };
    },
  );
}

/** A create that has crashed or hung in its own first case would only do so again. */
function whyBroken({ create }: RecordKind, { facts }: RunState): Finding | undefined {
  const { name } = create.delivery.tool;
  if (facts.about({ kind: "tool", name }).control !== "failed") return undefined;
  return skip(
    "call.accepted",
    "already-reported",
    `not sent, since it needs ${name}, which failed`,
  );
}

/** The record that a call acts on: the last one made, whose parents the others are. */
function subjectIn(scope: Scope): OwnRecord | undefined {
  const parents = new Set([...scope.values()].flatMap((it) => [...it.parents.values()]));
  return [...scope].findLast(([key, it]) => key.endsWith("#0") && !parents.has(it))?.[1];
}

/** Makes the records for one request. */
export class Maker {
  /** Why the last of them could not be had. */
  obstacle: Finding | undefined;
  private readonly ledger: Ledger;

  constructor(
    private readonly source: RecordsSource,
    private readonly madeFor: string,
    private readonly run: RunState,
  ) {
    this.ledger = run.store(Ledger);
  }

  kind(noun: string): RecordKind | undefined {
    return getOwn(this.source.kinds ?? {}, noun);
  }

  /** The arguments with the keys of our records, which are added to the scope as they are made. */
  fill(args: JsonObject, scope: Scope): Task<JsonObject | undefined> {
    return withKeys(args, (wanted) => this.keyIn(scope, wanted));
  }

  /** Whether this sort of case has left so many records behind that it may create no more. */
  hasLeftEnough(): boolean {
    if (!this.source.sparing || (this.ledger.litter.get(this.madeFor) ?? 0) < MOST_LEFT) {
      return false;
    }
    const why = "not sent, since it would leave one more record that cannot be removed";
    this.obstacle = skip("call.accepted", "not-callable", why);
    return true;
  }

  /** Creates a record, in the parents that the scope has or gets. */
  *create(kind: RecordKind, scope: Scope): Task<OwnRecord | undefined> {
    const { create, noun } = kind;
    this.obstacle = whyNotCalled(create.delivery.tool, this.run) ?? whyBroken(kind, this.run);
    if (this.obstacle || this.hasLeftEnough()) return undefined;
    const [marked, marks] = withMarks(create.args, this.run);
    const args = yield* this.fill(marked, scope);
    if (!args) return undefined;
    const noted = yield* this.note(kind, args, marks, parentsIn(scope, marked));
    const creation = yield* send(create, args, this.run);
    for (const record of noted) record.creation = creation;
    // The user's variables are filled in only as the call leaves.
    if (creation.args && noted.length === 1) noted[0]!.sent = valuesByName(creation.args);
    if (creation.result) return noted[0];
    return this.lacks(`${creation.tool} did not create a ${noun} for it`, creation.refusal);
  }

  /** Notes the records that a create is about to make. */
  *note(kind: RecordKind, args: JsonObject, marks: string[], parents: Scope): Task<OwnRecord[]> {
    const { ledger, madeFor } = this;
    yield* this.listBefore(kind);
    const singles = singlesOf(args, kind.label) as JsonObject[];
    const labels = new Set<Json | undefined>();
    return singles.flatMap((single) => {
      const label = valueAt(single, kind.label);
      if (labels.has(label)) return [];
      labels.add(label);
      const isText = typeof label === "string" && label !== "";
      // Under a name that the user gave, our marks may land in a record that was there before.
      const own = isText && marksIn(label, marks).length === 0
        ? folded(label).match(`${stemOf(this.run)}\\w+`)?.slice(0) ?? []
        : marksIn(singles.length > 1 ? label : single, marks);
      const record: OwnRecord = {
        kind,
        parents,
        args: single,
        sent: valuesByName(single),
        marks: own,
        names: isText ? [label] : [],
        madeFor,
        state: "open",
      };
      ledger.records.push(record);
      ledger.alive.add(record);
      return record;
    });
  }

  private *keyIn(scope: Scope, wanted: OwnKey): Task<Json | undefined> {
    const name = scopeKey(wanted.noun, wanted.copy);
    const kind = this.kind(wanted.noun);
    if (!kind) return this.lacks(`nothing creates a ${wanted.noun}`);
    const { misses } = this.ledger;
    const tool = kind.create.delivery.tool.name;
    const unproved = `no key can be proved to be that of a new ${kind.noun} from ${tool}`;
    // A guessed kind may not do for this tool, and still do for others.
    const miss = `${kind.noun} ${wanted.key} ${wanted.mode}`;
    if ((misses.get(miss) ?? 0) >= MOST_MISSES) return this.lacks(unproved);
    const record = scope.get(name) ?? this.spare(kind, scope) ?? (yield* this.create(kind, scope));
    if (!record) return undefined;
    scope.set(name, record);
    if (this.source.watch === "unread") {
      yield* prove(record, this.run, !!(kind.list ?? kind.search));
    }
    const found = yield* keyFor(record, wanted, this.run);
    const value = record.older ? undefined : found;
    misses.set(miss, value === undefined ? (misses.get(miss) ?? 0) + 1 : 0);
    return value ?? this.lacks(unproved);
  }

  /** A record that an earlier case left as it was, and whose parents are those of the scope. */
  private spare({ noun }: RecordKind, scope: Scope): OwnRecord | undefined {
    if (this.source.watch === "unread") return undefined;
    const isFree = ([name, parent]: [string, OwnRecord]): boolean =>
      scope.has(name) ? scope.get(name) === parent : parent.state === "spare";
    const found = [...this.ledger.alive].find((it) =>
      it.state === "spare" && it.kind.noun === noun && [...it.parents].every(isFree) &&
      // Our watch is on the texts that it was created with.
      !(this.source.watch && it.used)
    );
    for (const [name, parent] of found?.parents ?? []) scope.set(name, parent);
    for (const record of found ? [found, ...found.parents.values()] : []) record.state = "open";
    return found;
  }

  /** Keeps what was there before the first create. In a parent of ours, nothing was. */
  private *listBefore({ noun, list }: RecordKind): Task<void> {
    const { listedBefore } = this.ledger;
    if (!list || listedBefore.has(noun)) return;
    if ([...valuesByName(list.args).values()].some((it) => ownKeyIn(String(it)))) {
      return void listedBefore.set(noun, []);
    }
    const { result } = yield* send(list, { ...list.args }, this.run);
    listedBefore.set(noun, result && (list.loose ? undefined : recordsOf(result)));
  }

  private lacks(why: string, server?: string): undefined {
    const message = `not sent, since ${why}; give a key with --values`;
    this.obstacle = skip("call.needs-values", "needs-values", message, { server });
    return undefined;
  }
}

/** Those records of a scope that some arguments name, with their own parents. */
function parentsIn(scope: Scope, args: JsonObject): Scope {
  const parents: Scope = new Map();
  for (const value of valuesByName(args).values()) {
    const wanted = ownKeyIn(String(value));
    const name = wanted && scopeKey(wanted.noun, wanted.copy);
    const parent = scope.get(name ?? "");
    for (const entry of parent?.parents ?? []) parents.set(...entry);
    if (parent) parents.set(name!, parent);
  }
  return parents;
}

/** A create of several records as one call for each: every list on the way to the label is split. */
function singlesOf(value: Json | undefined, [step, ...rest]: string[]): (Json | undefined)[] {
  if (step === undefined) return [value];
  if (Array.isArray(value) && value.length > 0) {
    return value.flatMap((item) => singlesOf(item, rest)).map((item) => [item as Json]);
  }
  if (!isObject(value)) return [value];
  return singlesOf(getOwn(value, step), rest).map((inner) => ({ ...value, [step]: inner }));
}
