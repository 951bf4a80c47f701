import type { Subject } from "../engine/model/expectation.ts";
import { asString, getOwn, type Json } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { promptArguments, type Snapshot } from "../protocol/snapshot.ts";
import { templateVariables } from "../protocol/uri_template.ts";
import { attributesOf } from "../schema/read/attributes.ts";
import { isFailure } from "../baseline/update.ts";
import { type CaseResult, groupOf, subjectOf } from "../engine/model/result.ts";

/** An argument that a user can give a value for. */
export interface Blank {
  name: string;
  required: boolean;
  description?: string;
  /** The value that was sent. */
  sample: Json;
}

/** A tool, prompt or template that refused the values that it was sent. */
export interface Wanted {
  /** The key that its kind has in a values file. Tools have none. */
  section?: "$prompts" | "$templates";
  /** The keys that a values file may know it by, the usual one first. */
  keys: string[];
  serverWords?: string;
  blanks: Blank[];
}

/** What a values file has to give before the subjects that need values can be tested. */
export function valuesWanted(
  results: CaseResult[],
  contract: Snapshot,
  secrets: Secrets,
): Wanted[] {
  const describe = describerOf(contract);
  const wanted = new Map<string, Wanted>();
  for (const result of results) {
    const refusal = result.findings.find((it) =>
      it.check === "call.needs-values" && (isFailure(it) || it.reason === "needs-values")
    );
    const subject = refusal && subjectOf(result.case);
    const described = subject && describe(subject);
    if (!described || wanted.has(groupOf(result))) continue;
    const sent = secrets.redactData(result.case.shared ?? {});
    const blanks = described.blanks.map((it) => ({ ...it, sample: getOwn(sent, it.name) ?? "" }));
    wanted.set(groupOf(result), { ...described, blanks, serverWords: refusal.server });
  }
  return [...wanted.values()];
}

type Described = Pick<Wanted, "section" | "keys"> & { blanks: Omit<Blank, "sample">[] };

function describerOf(contract: Snapshot): (subject: Subject) => Described | undefined {
  const tools = Map.groupBy(contract.tools, ({ name }) => name);
  const prompts = Map.groupBy(contract.prompts, ({ name }) => name);
  const templates = Map.groupBy(contract.resource_templates, ({ uriTemplate }) => uriTemplate);
  return ({ kind, name }) => {
    if (kind === "prompt") {
      return { section: "$prompts", keys: [name], blanks: promptArguments(prompts.get(name)![0]!) };
    }
    if (kind === "template") {
      const keys = [name, asString(templates.get(name)![0]!.name) ?? name];
      return { section: "$templates", keys, blanks: templateVariables(name) };
    }
    // A values file has its own meaning for these names.
    if (kind !== "tool" || /^\$(prompts|templates|schema)$/.test(name)) return undefined;
    return { keys: [name], blanks: attributesOf(tools.get(name)![0]!.inputSchema) };
  };
}
