import { asObject, isObject } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { shellQuote } from "../common/shell.ts";
import { oneLine } from "../common/text.ts";
import type { Case } from "../engine/model/case.ts";
import type { Finding } from "../engine/model/finding.ts";
import type { CaseResult } from "../engine/model/result.ts";

/** Past this, arguments are easier to send again by the name of their case. */
const LONGEST_COMMAND = 1000;

/** The parts of a command line that are the same for every case. Flags are already quoted. */
export interface CommandLine {
  program: string;
  targetFlags: string;
  /** The flags that make `test` plan the same case again. */
  suiteFlags: string;
  /** The cases run after steps that prepare their data. */
  hasSetup: boolean;
  secrets: Secrets;
}

/** A shell command that sends a case's request again: by hand where that is the same request. */
export function reproducingCommand(result: CaseResult, line: CommandLine): string {
  const testCase = result.case;
  // A value that was found or made during the run has to be found or made again.
  const standsAlone = !line.hasSetup && !result.origins?.length && !result.findings.some(needsRun);
  const words = (standsAlone && callByHand(testCase)) || [];
  const byHand = words.map(shellQuote).join(" ");
  // What the terminal or the command would rewrite on the way cannot be pasted.
  const survives = byHand !== "" && byHand.length <= LONGEST_COMMAND &&
    !byHand.includes("{{") && words.every((word) => oneLine(line.secrets.redact(word)) === word);
  if (survives) return `${line.program} ${byHand} ${line.targetFlags}`;
  const selection = `--case${testCase.name.startsWith("-") ? "=" : " "}${
    shellQuote(testCase.name)
  }`;
  return [line.program, "test", line.targetFlags, line.suiteFlags, selection].filter(Boolean).join(
    " ",
  );
}

/** These checks answer the server, or send more than the case's own request. */
function needsRun({ check }: Finding): boolean {
  return /^(?:input|task)\./.test(check);
}

function callByHand({ body, delivery, expect }: Case): string[] | undefined {
  const special = delivery.session ?? delivery.headers ?? delivery.anonymous ?? delivery.step;
  if (typeof body === "string" || special || !("subject" in expect)) return undefined;
  const { name, uri, arguments: args = {} } = asObject(body.params);
  const subject = body.method === "resources/read" ? uri : name;
  if (typeof subject !== "string" || /^(-|$)/.test(subject) || !isObject(args)) return undefined;
  const command = String(body.method).split("/");
  if (body.method === "resources/read") return [...command, subject];
  const unchecked = expect.kind === "success" ? [] : ["--unchecked"];
  return [...command, subject, "--args", JSON.stringify(args), ...unchecked];
}
