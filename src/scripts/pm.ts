import type { Json, JsonObject } from "../common/json.ts";
import type { Hook, RequestFields } from "../target/saved_request.ts";
import type { Scopes } from "../target/variables.ts";

/** What a script is given. */
export interface ScriptInput {
  hook: Hook;
  scopes: Scopes;
  request: RequestFields & { message?: JsonObject };
  /** The members of `pm.response`; one that is null reads as undefined. */
  response?: JsonObject;
}

/** What a script tells the host while it runs. */
export type ScriptEvent =
  | { type: "log"; text: string }
  | { type: "started"; id: number; name: string }
  | { type: "finished"; id: number; status: "passed" | "failed" | "skipped"; error?: string }
  | { type: "refused"; member: string }
  | { type: "skipRequest" };

/** The part of chai that is used here. */
interface Chai {
  expect: unknown;
  config: { truncateThreshold: number };
  util: { inspect(value: unknown): string };
}

type TestBody = (done?: (error?: unknown) => void) => unknown;

/**
 * Gives a script its `pm` and `console`, and returns a reader of what the script changed.
 * The source text of this function is what runs, inside QuickJS: it can use no name from outside.
 */
export function installPm(
  chai: Chai,
  inputText: string,
  send: (event: string) => void,
  dynamicValue: (name: string) => string | undefined,
): () => string {
  const { hook, scopes, request, response }: ScriptInput = JSON.parse(inputText);
  const { stringify } = JSON;
  let testCount = 0;
  // A shortened secret would no longer be recognized and redacted.
  chai.config.truncateThreshold = 0;

  function emit(event: ScriptEvent): void {
    // Without a prototype, no `toJSON` of the script's can change its shape.
    send(stringify({ __proto__: null, ...event }));
  }

  /** An object whose missing members fail by name, instead of reading as undefined. */
  function strict(name: string, members: object): object {
    function check(key: string | symbol): void {
      if (typeof key === "symbol" || key in members || key === "then" || key === "toJSON") return;
      emit({ type: "refused", member: `${name}.${key}` });
      const offered = Object.keys(members).join(", ");
      throw new TypeError(`${name}.${key} is not available. ${name} has: ${offered}`);
    }
    return new Proxy(members, {
      get(_members, key): unknown {
        check(key);
        return Reflect.get(members, key);
      },
      set(_members, key, value): boolean {
        check(key);
        return Reflect.set(members, key, value);
      },
    });
  }

  function test(name: unknown, body?: TestBody): object {
    const id = testCount++;
    emit({ type: "started", id, name: `${name}` });
    const pass = (): void => emit({ type: "finished", id, status: "passed" });
    const fail = (error: unknown): void => {
      const text = error instanceof Error ? error.message : textOf(error);
      emit({ type: "finished", id, status: "failed", error: `${text}` });
    };
    try {
      if (typeof body !== "function") emit({ type: "finished", id, status: "skipped" });
      else if (body.length > 0) {
        Promise.resolve(body((error) => error ? fail(error) : pass())).catch(fail);
      } else {
        const outcome = body();
        if (outcome instanceof Promise) outcome.then(pass, fail);
        else pass();
      }
    } catch (error) {
      fail(error);
    }
    return pm;
  }
  test.skip = (name: unknown): object => test(name);

  /** Reads from the first of `layers` that has a name, and writes to the first. */
  function scope(name: string, layers: JsonObject[]): object {
    const own = layers[0]!;
    for (const layer of layers) Object.setPrototypeOf(layer, null);
    const get = (key: string): Json | undefined => layers.find((layer) => key in layer)?.[key];
    function replaceIn(text: string, depth = 0): string {
      return text.replace(/\{\{([^{}]+)\}\}/g, (whole, key) => {
        const value = get(key);
        if (value === undefined) return dynamicValue(key) ?? whole;
        if (depth >= 20) return whole;
        return typeof value === "string" ? replaceIn(value, depth + 1) : stringify(value);
      });
    }
    return strict(name, {
      get,
      has: (key: string): boolean => get(key) !== undefined,
      set: (key: string, value: Json): void => void (own[key] = value),
      unset: (key: string): void => void delete own[key],
      clear: (): void => Object.keys(own).forEach((key) => delete own[key]),
      toObject: (): JsonObject => layers.reduce((all, layer) => ({ ...layer, ...all }), {}),
      replaceIn: (text: unknown): string => replaceIn(String(text)),
    });
  }

  function skipRequest(): never {
    if (hook !== "beforeConnect") {
      throw new TypeError("pm.execution.skipRequest works in beforeConnect only");
    }
    emit({ type: "skipRequest" });
    throw new Error("The request is skipped");
  }

  function textOf(value: unknown): string {
    return typeof value === "string" ? value : chai.util.inspect(value);
  }
  function log(...values: unknown[]): void {
    emit({ type: "log", text: `${values.map(textOf).join(" ")}` });
  }

  /** In an HTTP request's script these rows are a list with methods, which people reach for. */
  function refuseListMethods(rows: "headers" | "env"): void {
    for (const method of "add all append each get has one remove toObject upsert".split(" ")) {
      const member = `pm.request.${rows}.${method}`;
      const value = (): never => {
        emit({ type: "refused", member });
        throw new TypeError(`${member} is not available. It is an array: use push({ key, value })`);
      };
      Object.defineProperty(request[rows], method, { value });
    }
  }
  refuseListMethods("headers");
  refuseListMethods("env");

  const { local, environment, collection, globals } = scopes;
  const fields = { url: undefined, command: undefined, message: undefined, ...request };
  const members = Object.entries(response ?? {}).map(([key, value]) => [key, value ?? undefined]);
  const pm = strict("pm", {
    test,
    expect: chai.expect,
    variables: scope("pm.variables", [local, environment, collection, globals]),
    environment: scope("pm.environment", [environment]),
    collectionVariables: scope("pm.collectionVariables", [collection]),
    globals: scope("pm.globals", [globals]),
    request: strict("pm.request", fields),
    response: response && strict("pm.response", Object.fromEntries(members)),
    execution: strict("pm.execution", { skipRequest }),
  });
  const logger = strict("console", { log, info: log, warn: log, error: log, debug: log });
  Object.assign(globalThis, { pm: Object.freeze(pm), console: logger });
  return () => stringify({ scopes, request: fields });
}
