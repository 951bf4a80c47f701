/** The MCP registry's `server.json`. Its older revisions spell the keys with underscores. */
import { optionalVariable } from "../../system/environment.ts";
import { expand, type Part } from "../expansion.ts";
import type { Field } from "../field.ts";
import type { Description, Entry } from "../target.ts";
import { type ConfigContext, Inputs } from "./inputs.ts";
import { type ConfigServer, kindNamed } from "./server.ts";

/** How each registry's packages are run: the words before the runtime's arguments, and the joint. */
const RUNTIMES = new Map([
  ["npm", { start: ["npx", "-y"], joint: "@" }],
  ["pypi", { start: ["uvx"], joint: "@" }],
  ["oci", { start: ["docker", "run", "-i", "--rm"], joint: ":" }],
]);

/** The remotes, named by their transport, and the packages, named by their identifier. */
export function registryServers(root: Field): ConfigServer[] {
  const listed = (key: string, naming: [string, ...string[]]): ConfigServer[] =>
    (Array.isArray(root.get(key).value) ? root.get(key).items() : [])
      .filter((field) => field.isMap && field.get(...naming).present)
      .map((field) => {
        return {
          name: field.get(...naming).text()!,
          field,
          dialect: "registry",
          inputs: new Map(),
        };
      });
  const remotes = listed("remotes", ["type", "transport_type"])
    .filter(({ field }) => kindNamed(field.get("type", "transport_type")) === "http");
  const hasNewer = remotes.some(({ name }) => name !== "sse");
  return [
    ...remotes.map((remote) => ({ ...remote, onRequest: hasNewer && remote.name === "sse" })),
    // Running one downloads a published release, which is seldom the code beside the file.
    ...listed("packages", ["identifier"]).map((it) => ({ ...it, onRequest: true })),
  ];
}

/** A remote or a package as a server. */
export function describeRegistryServer(server: Field, context: ConfigContext): Description {
  const values = new RegistryValues(context);
  const url = server.get("url");
  if (!server.get("identifier").present) {
    const headers = values.entries(server.get("headers"));
    return { kind: "http", url: () => values.filled(url, server), place: url, headers };
  }
  const type = server.get("registryType", "registry_type");
  const transport = server.get("transport").get("type");
  const runtime = RUNTIMES.get(type.text() ?? "");
  if (!runtime || (transport.present && kindNamed(transport) !== "stdio")) {
    const hint = 'Start it yourself, and name it with --stdio "COMMAND" or --url URL.';
    return server.fail("only npm, pypi and oci packages that speak stdio can be started", hint);
  }
  const variables = server.get("environmentVariables", "environment_variables");
  const env = values.entries(variables, optionalVariable);
  const [identifier, version] = ["identifier", "version"].map((key) => server.get(key).text());
  const isTagged = /[:@][^/]*$/.test(identifier!);
  const words = (): Part[][] => [
    ...runtime.start.map(word),
    // A container gets only the variables that are passed to it.
    ...type.text() === "oci" ? env.flatMap(([name]) => [word("-e"), word(name)]) : [],
    ...values.words(server.get("runtimeArguments", "runtime_arguments")),
    word(version && !isTagged ? `${identifier}${runtime.joint}${version}` : identifier!),
    ...values.words(server.get("packageArguments", "package_arguments")),
  ];
  return { kind: "stdio", words, place: server.get("identifier"), env };
}

function word(text: string): Part[] {
  return [{ text }];
}

/** Headers, variables and arguments: each has a fixed `value`, or is the user's to give. */
class RegistryValues {
  private readonly inputs: Inputs;

  constructor(private readonly context: ConfigContext) {
    this.inputs = new Inputs(context);
  }

  /** A list of headers or variables, less the optional ones that have no value. */
  entries(list: Field, inherited?: (name: string) => string | undefined): Entry[] {
    return list.items().flatMap((item): Entry[] => {
      const name = item.get("name").text() ?? "";
      const isOpen = !item.get("value").present && !this.inputs.isGiven(name);
      const text = isOpen ? inherited?.(name) : undefined;
      if (text !== undefined) return [[name, () => [{ text, variable: name }], item]];
      return this.isWanted(name, item) ? [[name, () => this.valueOf(name, item), item]] : [];
    });
  }

  /** A list of arguments as words. */
  words(list: Field): Part[][] {
    return list.items().flatMap((item) => {
      const id = item.get("name", "valueHint", "value_hint").text() ?? "";
      if (!this.isWanted(id, item)) return [];
      const value = this.valueOf(id, item);
      return item.get("type").text() === "named" ? [word(id), value] : [value];
    });
  }

  /** Text with each `{name}` replaced by one of its owner's `variables`. */
  filled(template: Field, owner: Field): Part[] {
    return expand(template.text() ?? "", /\{([\w.-]+)\}/g, ([, id = ""]) => {
      const declared = owner.get("variables").get(id);
      const fixed = declared.get("value").text();
      return fixed === undefined ? this.asked(id, declared, template) : word(fixed);
    });
  }

  private isWanted(id: string, item: Field): boolean {
    return this.inputs.isGiven(id) || item.get("value", "default").present ||
      item.get("isRequired", "is_required").flag() === true;
  }

  private valueOf(id: string, item: Field): Part[] {
    const value = item.get("value");
    return value.present ? this.filled(value, item) : this.asked(id, item, item);
  }

  private asked(id: string, declared: Field, usedAt: Field): Part[] {
    const answer = this.inputs.valueOf(id, declared.present ? declared : undefined, usedAt);
    if (answer.variable !== undefined) this.context.secrets.add(answer.text, id);
    return [answer];
  }
}
