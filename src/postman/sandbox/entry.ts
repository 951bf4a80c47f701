// The entry point of the script inside a collection. `deno task sandbox` bundles it.
import type { Expectation } from "../../engine/model/expectation.ts";
import { type ScriptSettings, VARIABLE } from "../names.ts";
import { type Host, type Pm, variable } from "./pm.ts";
import { CollectionRun } from "./run.ts";
import { sandboxValidator } from "./validator.ts";

/** Handed in by the wrapper that the collection puts around this code. */
declare const library: Record<string, unknown>;
declare const load: (name: "ajv") => Parameters<typeof sandboxValidator>[0];

let validator: ReturnType<typeof sandboxValidator> | undefined;
let current: { key: string; run: CollectionRun } | undefined;

library.prepare = (pm: Pm, settings: ScriptSettings, setTimeout: Host["setTimeout"]): void => {
  // What was learned about one server says nothing about another.
  const key = `${variable(pm, VARIABLE.baseUrl)} ${JSON.stringify(settings)}`;
  if (current?.key !== key) {
    const run = new CollectionRun({ pm, setTimeout }, settings, (schema, value) => {
      validator ??= sandboxValidator(load("ajv"));
      return validator(schema, value);
    });
    current = { key, run };
  }
  current.run.before({ pm, setTimeout });
};

library.check = (pm: Pm, expect: Expectation, setTimeout: Host["setTimeout"]): void => {
  current!.run.after({ pm, setTimeout }, expect);
};
