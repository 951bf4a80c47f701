import { shellQuote } from "../../common/shell.ts";
import { PROGRAM } from "../../common/version.ts";
import type { Report } from "../../report/report.ts";
import { reproducingCommand } from "../../report/reproduce.ts";
import type { Target } from "../../target/target.ts";
import type { Context } from "../context.ts";
import { targetFlags } from "../server/flags.ts";
import { GROUPS } from "../settings/options.ts";
import { optionFlags, type Settings } from "../settings/settings.ts";

/** The options that make `test` plan and judge a case in the same way again. */
const SHAPING_OPTIONS = [...GROUPS.suite, ...GROUPS.answers].filter((name) =>
  name !== "snapshot-out" && name !== "baseline"
);

/** The file that is proposed when there is no values file yet. */
const NEW_VALUES_FILE = "mcp.values.json";

/** The commands that a report offers. `target` has the revision that the run spoke. */
export function commandsFor(
  context: Context,
  target: Target,
): Pick<Report, "reproduce" | "valuesAdvice"> {
  const { settings, secrets, project } = context;
  const line = {
    program: PROGRAM,
    targetFlags: flagsFor(context, target),
    suiteFlags: optionFlags(project?.flags ?? settings, SHAPING_OPTIONS),
    hasSetup: project?.steps.setup !== undefined,
    secrets,
  };
  const given = [settings.values ?? []].flat();
  const written = settings["values-out"];
  const file = written ?? given.at(-1) ?? NEW_VALUES_FILE;
  const next = written === undefined
    ? `--values-out ${shellQuote(file)}`
    : !given.includes(file) && `--values ${shellQuote(file)}`;
  return {
    reproduce: (result) => reproducingCommand(result, line),
    valuesAdvice: {
      text: written === undefined
        ? "These need real arguments. To get a values file to fill in, run:"
        : `These need real arguments. Fill them in at ${file}, then run:`,
      command: [PROGRAM, "test", line.targetFlags, line.suiteFlags, next].filter(Boolean).join(" "),
    },
  };
}

/** The target's flags, with the revision when it was the contract that chose it. */
function flagsFor(context: Context, target: Target): string {
  const chosen = target.protocolVersion === "auto" ? undefined : target.protocolVersion;
  const pinned = (
    settings: Settings,
  ): Settings => ({ ...settings, "protocol-version": chosen } as Settings);
  const { settings, project } = context;
  return targetFlags({
    ...context,
    settings: pinned(settings),
    project: project && { ...project, flags: pinned(project.flags) },
  }, target);
}
