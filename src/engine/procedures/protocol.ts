import { asObject } from "../../common/json.ts";
import { eraOf } from "../../protocol/era.ts";
import { LATEST_LEGACY_VERSION } from "../../protocol/versions.ts";
import { obstacleIn } from "../checks/answer.ts";
import { judgeDeclared } from "../checks/features.ts";
import { judgeOpening, judgeVersion } from "../checks/lifecycle.ts";
import { judgeRule } from "../checks/rules.ts";
import { discardSession, noteDeletion, sessionFrom } from "../conversation/session.ts";
import type { Task } from "../conversation/task.ts";
import type {
  ExitExpectation,
  OpeningExpectation,
  RuleExpectation,
  VersionExpectation,
} from "../model/expectation.ts";
import { type Finding, pass, skip, verdictOf, warn } from "../model/finding.ts";
import { lastRound, messageIn, resultOf } from "../model/transcript.ts";
import { learnCapabilities } from "../run/overhear.ts";
import type { Procedure } from "../run/run_state.ts";
import { tryVariants } from "./variants.ts";

/** Keeps the session that the opening request opens. Its evidence is the version proposed. */
export const opening: Procedure<OpeningExpectation, string> = {
  // deno-lint-ignore require-yield
  *gather({ transcript }, { talk }): Task<string> {
    const { version } = talk;
    if (eraOf(version).hasSessions) talk.session = sessionFrom(lastRound(transcript), version);
    return version;
  },
  judge: ({ expect, transcript }, { era }, proposed) =>
    judgeOpening(expect, lastRound(transcript), proposed, era),
  learn({ transcript }, { facts, repeats }): void {
    // A collection may be run again in the same sandbox.
    repeats.forget();
    facts.restart();
    const result = resultOf(lastRound(transcript));
    facts.openingRefused = !result;
    facts.greeted = result && asObject(result.capabilities);
  },
};

/** Ends the session that the offer of a version may have opened. */
export const version: Procedure<VersionExpectation> = {
  *gather({ transcript }): Task<void> {
    const round = lastRound(transcript);
    if (round.sent.body.includes('"initialize"')) {
      yield* discardSession(round, LATEST_LEGACY_VERSION);
    }
  },
  judge: ({ expect, transcript }, facts) => judgeVersion(expect, lastRound(transcript), facts),
};

/** One rule of the protocol. Its evidence is what further requests showed, once its own has passed. */
export const rule: Procedure<RuleExpectation, Finding[]> = {
  *gather(trial, run): Task<Finding[]> {
    const { talk, facts } = run;
    const { expect } = trial;
    const round = lastRound(trial.transcript);
    if (expect.check === "completion.declared" && resultOf(round)) yield* learnCapabilities(run);
    if (verdictOf(judgeRule(expect, round, facts)) !== "pass") return [];
    if (expect.check !== "subscription.subscribe") return yield* tryVariants(trial, run);
    const params = asObject(messageIn(round.sent.body).params);
    const ended = yield* talk.deliver(talk.request("resources/unsubscribe", params));
    return judgeDeclared(expect.check, ended, facts.era);
  },
  judge({ expect, transcript }, facts, further): Finding[] {
    const own = judgeRule(expect, lastRound(transcript), facts);
    return [...further, ...own.filter(({ check }) => !further.some((it) => it.check === check))];
  },
  learn({ expect: { check }, transcript }, { talk, facts }): void {
    const { got } = lastRound(transcript);
    if (check === "session.delete") noteDeletion(talk, got);
    // A server that breaks down on one method that it lacks will do so on the others too.
    if (check === "rpc.unknown-method" && obstacleIn(got)) facts.breaksOnUnknownMethod = true;
  },
};

/** Closes the input of a process. Its evidence is whether the process then ended. */
export const exit: Procedure<ExitExpectation, boolean | undefined> = {
  *gather(): Task<boolean | undefined> {
    return (yield { send: { body: "", closesInput: true } }).exited;
  },
  judge(_trial, _facts, exited): Finding[] {
    const check = "lifecycle.exit";
    if (exited === undefined) {
      return [skip(check, "not-applicable", "no process of ours is running")];
    }
    return [
      exited
        ? pass(check)
        : warn(check, "the server stays alive after its input closes, so hosts leave it behind"),
    ];
  },
};
