import { Failure, messageOf } from "../../common/failure.ts";
import { Secrets } from "../../common/secrets.ts";
import { resumeSession } from "../../engine/conversation/session.ts";
import type { Delivery } from "../../engine/model/delivery.ts";
import type { Expectation } from "../../engine/model/expectation.ts";
import { fail, skip } from "../../engine/model/finding.ts";
import type { Prepared } from "../../engine/model/trial.ts";
import { prepare } from "../../engine/run/prepare.ts";
import { type RunSettings, RunState } from "../../engine/run/run_state.ts";
import { settle } from "../../engine/run/settle.ts";
import { assess, gather } from "../../engine/run/trial.ts";
import { isLegacyVersion } from "../../protocol/versions.ts";
import { type ScriptSettings, VARIABLE, withoutVariables } from "../names.ts";
import { Driver } from "./driver.ts";
import { exchangeOf, type Io } from "./io.ts";
import { PARTS } from "./parts.ts";
import { type Host, type Pm, resolved, variable } from "./pm.ts";
import { report, reportMended } from "./report.ts";
import { Routes } from "./routes.ts";
import {
  deliveryOf,
  isGenerated,
  requireAddress,
  requireResolved,
  resolvedBody,
  rewrite,
} from "./saved_request.ts";
import { TokenSource } from "./token.ts";
import { type Sent, Wire } from "./wire.ts";

const NO_ANSWER_TO_CALL =
  'no answer came; if the tool asks the client in mid-call, only "test" can answer it';

/** One run of a collection. It outlives each script, as a global of the sandbox. */
export class CollectionRun {
  private readonly state: RunState;
  private readonly tokens: TokenSource;
  private readonly driver = new Driver();
  private readonly routes: Routes;
  private pending: { prepared: Prepared; wire: Wire; headers: Sent["headers"] } | undefined;
  /** What the test script that is running expects. */
  private expect!: Expectation;
  private storedSession: string | undefined;

  constructor(
    host: Host,
    private readonly settings: ScriptSettings,
    private readonly validate: RunSettings["validate"],
  ) {
    this.driver.enter(host, false);
    const { pm } = this.driver;
    this.routes = new Routes(pm);
    this.tokens = new TokenSource(settings.secretInBody === true, this.routes);
    this.state = new RunState(this.settingsFrom(pm), PARTS);
  }

  /** The pre-request step. Whatever goes wrong in it, the request is not sent. */
  before(host: Host): void {
    const { driver, driver: { pm } } = this;
    if (driver.enter(host, false)) return;
    this.pending = undefined;
    driver.perform(this.preparation(pm), (error) => {
      this.reportError(pm, error);
      this.leaveUnsent(pm);
    });
  }

  /** The test step. */
  after(host: Host, expect: Expectation): void {
    const { driver, driver: { pm } } = this;
    this.expect = expect;
    if (!driver.enter(host, true)) {
      driver.perform(this.response(pm), (error) => this.reportError(pm, error));
    }
  }

  private *preparation(pm: Pm): Io<void> {
    const delivery = deliveryOf(pm);
    if (!delivery) return;
    this.driver.comesBack = isGenerated(pm);
    this.state.settings = this.settingsFrom(pm);
    requireAddress(pm);
    const wire = new Wire(pm, this.tokens, this.routes);
    const saved = pm.request.body?.raw ?? "";
    const body = resolvedBody(pm, delivery);
    if (this.storedSession === undefined) yield* this.resumeStoredSession(pm, delivery, wire);

    const prepared = this.routes.leadsElsewhere
      ? skip("transport.answer", "already-reported", "the server redirects to another origin")
      : yield* wire.run(pm, prepare(body, delivery, this.state));
    this.storeSession(pm);
    if ("check" in prepared) {
      report(pm, settle([prepared], this.state));
      return this.leaveUnsent(pm);
    }
    requireResolved(saved, body);
    const { outgoing } = prepared;
    const headers = yield* wire.headers(pm, outgoing);
    // Another call has taken the saved request's place.
    if (this.driver.hasSent) return yield* this.judgement(pm, prepared, wire);
    // A bound value is a server's text, in which Postman must find no variable.
    rewrite(pm, outgoing.body !== body ? withoutVariables(outgoing.body) : body, headers);
    const url = this.routes.current(wire.url);
    if (url !== wire.url) pm.request.url.update(url);
    this.pending = { prepared, wire, headers };
  }

  private leaveUnsent(pm: Pm): void {
    if (!this.driver.hasSent) pm.execution.skipRequest();
  }

  private *response(pm: Pm): Io<void> {
    if (!this.pending) {
      throw new Failure("failed", "the collection's pre-request script did not run");
    }
    const { prepared, wire, headers } = this.pending;
    this.pending = undefined;
    this.driver.comesBack = true;
    const mayHaveAsked = prepared.delivery.tool && this.state.talk.era.serverMayAsk;
    const why = mayHaveAsked ? NO_ANSWER_TO_CALL : undefined;
    const answer = exchangeOf(prepared.outgoing, pm.response, why);
    yield* this.judgement(pm, prepared, wire, { headers, answer });
  }

  private *judgement(pm: Pm, prepared: Prepared, wire: Wire, sent?: Sent): Io<void> {
    const { expect } = this;
    const first = yield* wire.answer(pm, prepared.outgoing, sent);
    const gathered = yield* wire.run(pm, gather(expect, prepared, first, this.state));
    const { findings } = assess(gathered, this.state);
    report(pm, findings);
    reportMended(pm, findings, expect.known);
    this.storeSession(pm);
  }

  /** In the app each Send is a run of its own, and only the variables outlive it. */
  private *resumeStoredSession(pm: Pm, delivery: Delivery, wire: Wire): Io<void> {
    const id = variable(pm, VARIABLE.sessionId);
    const version = variable(pm, VARIABLE.protocolVersion);
    this.storedSession = `${id} ${version}`;
    if (id === "" || !isLegacyVersion(version) || delivery.session === "opens") return;
    yield* wire.run(pm, resumeSession(this.state.talk, { id, version }));
  }

  private storeSession(pm: Pm): void {
    const id = this.state.talk.session?.id ?? "";
    const { version } = this.state.talk.era;
    if (this.storedSession === `${id} ${version}` || id.includes("{{")) return;
    this.storedSession = `${id} ${version}`;
    pm.collectionVariables.set(VARIABLE.sessionId, id);
    pm.collectionVariables.set(VARIABLE.protocolVersion, version);
  }

  private settingsFrom(pm: Pm): RunSettings {
    const isOn = (name: string): boolean => variable(pm, name).trim().toLowerCase() === "true";
    return {
      version: this.settings.version,
      client: this.settings.client,
      strict: isOn(VARIABLE.strict),
      allowWrites: isOn(VARIABLE.allowWrites),
      validate: this.validate,
      secrets: () => this.secretsOf(pm),
      // A dynamic variable, such as $guid, has a value only in a text.
      variable: (name) =>
        (name[0] === "$" ? resolved(pm, `{{${name}}}`) : variable(pm, name)) || undefined,
    };
  }

  private secretsOf(pm: Pm): Secrets {
    const secrets = new Secrets();
    for (const name of this.settings.secrets) secrets.add(variable(pm, name), name);
    for (const token of this.tokens.issued) secrets.add(token, "token");
    for (const { name, value } of pm.cookies?.all() ?? []) secrets.add(value, name);
    return secrets;
  }

  private reportError(pm: Pm, error: unknown): void {
    const refused = error instanceof Failure && error.kind === "credentials";
    const finding = fail(refused ? "auth.accepted" : "collection.script", messageOf(error));
    report(pm, settle([finding], this.state));
  }
}
