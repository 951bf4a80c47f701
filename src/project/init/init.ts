import { dirname } from "node:path";
import { Failure } from "../../common/failure.ts";
import type { JsonObject } from "../../common/json.ts";
import { PROGRAM } from "../../common/version.ts";
import { scenarioText } from "../../scenarios/append.ts";
import { yamlOf } from "../../scenarios/text_edits.ts";
import { pathExists, writeFiles } from "../../system/files.ts";
import type { Target } from "../../target/target.ts";
import type { Context } from "../context.ts";
import { PROJECT_FILES } from "../file/apply.ts";
import { snapshotFiles } from "../server/contract.ts";
import { targetLayer } from "../server/flags.ts";
import { resolveTarget } from "../server/target.ts";
import type { Layer, Settings } from "../settings/settings.ts";
import { meetServer } from "../testing/server.ts";
import { firstSteps } from "./first_steps.ts";

const FILES = {
  project: PROJECT_FILES[0],
  snapshot: "mcp.snapshot.json",
  scenario: "scenarios/first.mcp.yaml",
} as const;

const PROJECT_HEAD = `# The keys are the long option names of "${PROGRAM} test" and "generate".\n`;
const PROJECT_TAIL = `
# allow-writes: true # also call the tools that may write
# min-coverage: 80 # fail when fewer of the tools give a real answer
# report-junit: junit.xml
`;
const SCENARIO_HEAD = `# Say what an answer must be in place of a $type, and add steps with:
#   ${PROGRAM} tools call TOOL --arg NAME=VALUE --save-to ${FILES.scenario}
`;

/** What {@link initProject} did. */
export interface Initialized {
  written: string[];
  /** How many steps the first scenario has. Without any, it is not written. */
  steps: number;
  /** The environment variables that the project file needs. */
  variables: string[];
}

/** Writes a project file for the target, with a snapshot and a first scenario. */
export async function initProject(context: Context): Promise<Initialized> {
  refuseToOverwrite();
  const target = await resolveTarget(context);
  const server = await meetServer(context, target);
  const steps = await firstSteps(context, server);
  const { layer, variables } = withoutSecrets(context.settings, target);
  const keys = {
    ...layer,
    "from-snapshot": FILES.snapshot,
    scenarios: steps.length > 0 ? dirname(FILES.scenario) : undefined,
  };
  const files = [
    {
      path: FILES.project,
      content: `${PROJECT_HEAD}${yamlOf(keys as JsonObject)}\n${PROJECT_TAIL}`,
    },
    ...snapshotFiles({
      ...context,
      settings: { ...context.settings, "snapshot-out": FILES.snapshot },
    }, server.contract),
  ];
  if (steps.length > 0) {
    files.push({
      path: FILES.scenario,
      content: SCENARIO_HEAD + scenarioText("The server answers", steps),
    });
  }
  // The server may have taken long enough for a file to appear.
  refuseToOverwrite();
  writeFiles(files);
  return { written: files.map(({ path }) => path), steps: steps.length, variables };
}

function refuseToOverwrite(): void {
  const existing = [...PROJECT_FILES, FILES.snapshot, FILES.scenario].find((it) => pathExists(it));
  if (existing === undefined) return;
  const hint = "Nothing was written. Move it away, or run init in another folder.";
  throw new Failure("usage", `${existing} exists already.`, hint);
}

/** The target's settings, with each secret a variable that comes from the environment. */
function withoutSecrets(settings: Settings, target: Target): { layer: Layer; variables: string[] } {
  const hidden = targetLayer(settings, target);
  // A header that was typed with a variable keeps it.
  const typed = settings.header.filter((it) =>
    /^[^:]+: *(?:Bearer |Basic )?\{\{[^{}]+\}\}$/.test(it)
  );
  const nameOf = (header: string): string => header.split(":")[0]!.trim();
  const header = hidden.header?.map((it) =>
    typed.findLast((own) => nameOf(own) === nameOf(it)) ?? it
  );
  const texts = [hidden.url, hidden.stdio, header, hidden.input].flat().join("\n");
  const inTexts = [...texts.matchAll(/\{\{([^{}$]+)\}\}/g)].map(([, name]) => name!);
  const given = settings["env-var"].map((it) => it.split("=")[0]!);
  const isInFile = (name: string): boolean =>
    settings.environment !== undefined && [settings.url, ...typed].join().includes(`{{${name}}}`);
  const forFiles = (settings.config ?? settings.request ?? settings.environment) === undefined
    ? []
    : given;
  const names = [...new Set([...inTexts.filter((it) => !isInFile(it)), ...forFiles])];
  const entries = Object.entries({ ...hidden, header, "env-var": names })
    .filter(([, value]) => [value ?? []].flat().some((it) => it !== false));
  return { layer: Object.fromEntries(entries), variables: [...names, ...hidden.env ?? []] };
}
