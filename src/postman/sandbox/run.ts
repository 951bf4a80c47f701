import { Failure, messageOf } from "../../common/failure.ts";
import { Secrets } from "../../common/secrets.ts";
import { resumeSession } from "../../engine/conversation/session.ts";
import type { Delivery } from "../../engine/model/delivery.ts";
import type { Expectation } from "../../engine/model/expectation.ts";
import { fail } from "../../engine/model/finding.ts";
import type { Prepared } from "../../engine/model/trial.ts";
import { PARTS } from "../../engine/parts.ts";
import { prepare } from "../../engine/run/prepare.ts";
import { type RunSettings, RunState } from "../../engine/run/run_state.ts";
import { settle } from "../../engine/run/settle.ts";
import { assess, gather } from "../../engine/run/trial.ts";
import { isLegacyVersion } from "../../protocol/versions.ts";
import { type ScriptSettings, VARIABLE, withoutVariables } from "../names.ts";
import { exchangeOf, type Io, perform } from "./io.ts";
import { type Host, type Pm, variable } from "./pm.ts";
import { report, reportMended } from "./report.ts";
import {
  deliveryOf,
  requireAddress,
  requireResolved,
  resolvedBody,
  rewrite,
} from "./saved_request.ts";
import { TokenSource } from "./token.ts";
import { Wire } from "./wire.ts";

/** One run of a collection. It outlives each script, as a global of the sandbox. */
export class CollectionRun {
  private readonly state: RunState;
  private readonly tokens: TokenSource;
  private pending: { prepared: Prepared; wire: Wire } | undefined;
  private storedSession: string | undefined;

  constructor(
    pm: Pm,
    private readonly settings: ScriptSettings,
    private readonly validate: RunSettings["validate"],
  ) {
    this.tokens = new TokenSource(settings.secretInBody === true);
    this.state = new RunState(this.settingsFrom(pm), PARTS);
  }

  /** The pre-request step. Whatever goes wrong in it, the request is not sent. */
  before(host: Host): void {
    this.pending = undefined;
    perform(host, this.preparation(host.pm), (error) => {
      this.reportError(host.pm, error);
      host.pm.execution.skipRequest();
    });
  }

  /** The test step. */
  after(host: Host, expect: Expectation): void {
    perform(host, this.judgement(host.pm, expect), (error) => this.reportError(host.pm, error));
  }

  private *preparation(pm: Pm): Io<void> {
    this.state.settings = this.settingsFrom(pm);
    requireAddress(pm);
    const delivery = deliveryOf(pm);
    const wire = new Wire(pm, this.tokens);
    const body = resolvedBody(pm, delivery);
    if (this.storedSession === undefined) yield* this.resumeStoredSession(pm, delivery, wire);

    const prepared = yield* wire.run(pm, prepare(body, delivery, this.state));
    this.storeSession(pm);
    if ("check" in prepared) {
      report(pm, settle([prepared], this.state));
      return pm.execution.skipRequest();
    }
    requireResolved(pm, body);
    const { outgoing, bound } = prepared;
    // A bound value is a server's text, in which Postman must find no variable.
    const text = bound.length > 0 ? withoutVariables(outgoing.body) : body;
    rewrite(pm, text, yield* wire.headers(pm, outgoing));
    this.pending = { prepared, wire };
  }

  private *judgement(pm: Pm, expect: Expectation): Io<void> {
    if (!this.pending) {
      throw new Failure("failed", "the collection's pre-request script did not run");
    }
    const { prepared, wire } = this.pending;
    this.pending = undefined;
    this.state.settings.secrets = () => this.secretsOf(pm);
    const { outgoing } = prepared;
    const first = yield* wire.authorized(pm, outgoing, exchangeOf(outgoing, pm.response));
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
      strict: isOn(VARIABLE.strict),
      allowWrites: isOn(VARIABLE.allowWrites),
      validate: this.validate,
      secrets: () => this.secretsOf(pm),
    };
  }

  private secretsOf(pm: Pm): Secrets {
    const secrets = new Secrets();
    for (const name of this.settings.secrets) secrets.add(variable(pm, name), name);
    for (const token of this.tokens.issued) secrets.add(token, "token");
    return secrets;
  }

  private reportError(pm: Pm, error: unknown): void {
    const refused = error instanceof Failure && error.kind === "credentials";
    const finding = fail(refused ? "auth.accepted" : "collection.script", messageOf(error));
    report(pm, settle([finding], this.state));
  }
}
