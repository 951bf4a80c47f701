/** Fits steps to a server: each becomes a call and an expectation, or a usage error with its place. */
import { asObject, isObject, type JsonObject } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { brief } from "../common/text.ts";
import type { Binding, Call, Source } from "../engine/model/delivery.ts";
import { slotOf, type StepExpectation } from "../engine/model/step.ts";
import { type Named, offers, type Snapshot } from "../protocol/snapshot.ts";
import { compile } from "../schema/validate/validator.ts";
import { answerFor, lateValuesIn } from "../values/given_call.ts";
import { mapTexts, placeholdersIn, sourceOf, type Sources } from "../values/placeholders.ts";
import { checkArguments, promptSchema } from "./arguments.ts";
import type { Scenario } from "./files.ts";
import { eachOf } from "./keys.ts";
import type { Saved, StepNames } from "./names.ts";
import type { Step } from "./steps.ts";

/** A step that is ready to be planned. */
export interface FittedStep extends Call {
  expect: StepExpectation;
  /** The tool that it calls. */
  tool?: Named;
}

/** A scenario that is ready to be planned. */
export interface FittedScenario {
  name: string;
  steps: FittedStep[];
  cleanup: FittedStep[];
  /** All that it saves, with what it was given. */
  saved: Sources;
}

/** The user's own steps. */
export interface Steps {
  /** Its steps run before all else, and its clean-up after. */
  around: FittedScenario;
  scenarios: FittedScenario[];
  /** The generated cases are left out. */
  only?: boolean;
  records?: StepExpectation["records"];
}

type Request = Omit<FittedStep, "expect"> & Pick<StepExpectation, "subject">;

/** Fits the scenarios of one run to its server. */
export class Fitter {
  private readonly listed: Record<"tool" | "prompt", Map<string, Named>>;

  constructor(private readonly snapshot: Snapshot, private readonly names: StepNames) {
    const byName = (entries: Named[]): Map<string, Named> =>
      new Map(entries.toReversed().map((entry) => [entry.name, entry]));
    this.listed = { tool: byName(snapshot.tools), prompt: byName(snapshot.prompts) };
  }

  /** `given` is what a setup has saved before the scenario starts. */
  fit({ name, steps, cleanup }: Omit<Scenario, "whole">, given?: Sources): FittedScenario {
    const all = [...steps, ...cleanup];
    const before = new Map<string, Source>(given);
    const ever = new Set(all.flatMap(({ save }) => save.map((it) => it.name)));
    const fitted = eachOf([...all.entries()], ([index, step]) => {
      try {
        const made = this.fitStep(step, { before, ever });
        made.delivery.step = { scenario: name, index, names: namesIn(made.params) };
        if (index >= steps.length) made.delivery.cleanup = true;
        return made;
      } finally {
        // A step's own mistake must not be told again by each step that needs its values.
        for (const it of step.save) {
          before.set(it.name, { kind: "slot", slot: slotOf(name, it.name) });
        }
      }
    });
    const count = steps.length;
    return { name, steps: fitted.slice(0, count), cleanup: fitted.slice(count), saved: before };
  }

  private fitStep(step: Step, saved: Saved): FittedStep {
    const { action, fields, whole, save, withinMs, retry } = step;
    const { subject, ...call } = action === "read"
      ? this.read(step, saved)
      : this.call(step, saved);
    if (fields.answer) {
      const { value, sources } = this.names.read(fields.answer, saved, subject.name);
      Object.assign(call.delivery, answerFor({ answer: value as JsonObject }, sources));
    }
    const written = fields.error ?? fields.expect;
    const pattern = written && this.names.read(written, saved);
    const outputSchema = call.tool?.outputSchema;
    const expect: StepExpectation = {
      kind: "step",
      subject,
      place: whole.line,
      [fields.error ? "error" : "value"]: pattern?.value,
      sources: pattern?.sources.size ? Object.fromEntries(pattern.sources) : undefined,
      save: save.length > 0 ? save : undefined,
      withinMs,
      retry,
      outputSchema: isObject(outputSchema) && !fields.error ? outputSchema : undefined,
    };
    return { ...call, expect };
  }

  private read({ fields }: Step, saved: Saved): Request {
    const { snapshot } = this;
    if (!offers(snapshot, "resources") && !offers(snapshot, "resource_templates")) {
      fields.read!.fail("the server has no resources", 'A tool is called with "call".');
    }
    const { value, sources } = this.names.read(fields.read!, saved, "uri");
    const uri = value as string;
    const from = sourceOf(uri, sources, ["string"]);
    return {
      subject: { kind: "resource", name: uri },
      method: "resources/read",
      params: { uri },
      delivery: from ? { bind: [{ into: ["uri"], from }] } : {},
    };
  }

  private call(step: Step, saved: Saved): Request {
    const { fields, action } = step;
    const kind = action === "call" ? "tool" : "prompt";
    const name = fields[action]!.text()!;
    const entry = this.listed[kind].get(name) ?? fields[action]!.fail(
      `the server has no ${kind} ${brief(name)}`,
      didYouMean(name, this.listed[kind].keys()) ?? `"${kind}s list" shows what it has.`,
    );
    const schema = kind === "tool" ? asObject(entry.inputSchema) : promptSchema(entry);
    const written = fields.args && this.names.read(fields.args, saved, name);
    const args = asObject(written?.value);
    const late = written ? lateValuesIn(args, written.sources, { schema, compile }) : [];
    if (!fields.error) checkArguments(step, schema, args, late, this.names.variables.known);
    const bind = late.map(({ into, from }): Binding => ({ into: ["arguments", ...into], from }));
    return {
      subject: { kind, name },
      method: kind === "tool" ? "tools/call" : "prompts/get",
      params: { name, arguments: args },
      tool: kind === "tool" ? entry : undefined,
      delivery: {
        ...kind === "tool" && { tool: { name, permit: "allowed" } },
        ...bind.length > 0 && { bind },
      },
    };
  }
}

function namesIn({ uri, arguments: args }: JsonObject): string[] | undefined {
  const names = new Set<string>();
  mapTexts({ uri, args }, (text) => {
    for (const name of placeholdersIn(text)) names.add(name);
    return text;
  });
  return names.size > 0 ? [...names] : undefined;
}
