import { Failure } from "../common/failure.ts";
import { asArray, asObject, asString, type JsonObject, setOwn } from "../common/json.ts";
import { ERROR } from "../protocol/jsonrpc.ts";
import { type CompletedValues, promptArguments, type Snapshot } from "../protocol/snapshot.ts";
import { templateVariables } from "../protocol/uri_template.ts";
import { since } from "../protocol/versions.ts";
import type { Client } from "./client.ts";
import { RpcError } from "./replies.ts";

const MOST_REQUESTS = 200;
const LONGEST_WAIT_MS = 5_000;
const LONGEST_VALUE = 2_048;

/** A prompt or a template, with the names of its arguments. */
interface Subject {
  key: string;
  ref: JsonObject;
  names: string[];
}

/** The first value that the server offers for each prompt argument and template variable. */
export async function completeArguments(
  client: Client,
  snapshot: Snapshot,
): Promise<Snapshot["completions"]> {
  const completer = new Completer(client);
  const prompts = await completer.completeAll(snapshot.prompts.map((prompt) => ({
    key: prompt.name,
    ref: { type: "ref/prompt", name: prompt.name },
    names: promptArguments(prompt).map(({ name }) => name),
  })));
  const templates = await completer.completeAll(snapshot.resource_templates.map((template) => ({
    key: template.uriTemplate,
    ref: { type: "ref/resource", uri: template.uriTemplate },
    names: variablesOf(template.uriTemplate),
  })));
  return prompts || templates ? { prompts, templates } : undefined;
}

class Completer {
  private requestsLeft = MOST_REQUESTS;

  constructor(private readonly client: Client) {}

  async completeAll(subjects: Subject[]): Promise<CompletedValues | undefined> {
    let completed: CompletedValues | undefined;
    for (const { key, ref, names } of subjects) {
      let values: Record<string, string> | undefined;
      for (const name of names) {
        const value = await this.complete(ref, name, values);
        if (value !== undefined) setOwn(values ??= {}, name, value);
      }
      if (values) setOwn(completed ??= {}, key, values);
    }
    return completed;
  }

  private async complete(
    ref: JsonObject,
    name: string,
    earlier: Record<string, string> | undefined,
  ): Promise<string | undefined> {
    if (this.requestsLeft-- <= 0) return undefined;
    const { era, target } = this.client;
    const context = earlier && since(era.version, "2025-06-18")
      ? { arguments: earlier }
      : undefined;
    const params = { ref, argument: { name, value: "" }, context };
    const timeoutMs = Math.min(target.timeoutMs || Infinity, LONGEST_WAIT_MS);
    try {
      const result = await this.client.request("completion/complete", params, { timeoutMs });
      const value = asString(asArray(asObject(result.completion).values)[0]);
      return value && value.length <= LONGEST_VALUE ? value : undefined;
    } catch (error) {
      if (!(error instanceof Failure) || error.kind === "cancelled") throw error;
      // Anything but a refusal of this one argument would only happen again.
      const local = error instanceof RpcError && error.error.code !== ERROR.methodNotFound;
      if (!local) this.requestsLeft = 0;
      return undefined;
    }
  }
}

function variablesOf(template: string): string[] {
  try {
    return templateVariables(template).map(({ name }) => name);
  } catch (error) {
    // A malformed template is reported where its requests are planned.
    if (error instanceof Failure) return [];
    throw error;
  }
}
