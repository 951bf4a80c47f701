/** The part of Postman's script API that the collection uses. It is new for every script. */
export interface Pm {
  request: {
    url: { toString(): string; update(url: string): void };
    update(definition: object): void;
    headers: HeaderList;
    body?: { raw?: string; update(body: object): void };
    auth?: { type: string; parameters(): { get(key: string): unknown } };
  };
  response?: PmResponse;
  variables: { get(name: string): unknown; replaceIn(text: string): string };
  collectionVariables: { set(name: string, value: string): void };
  execution: { skipRequest(): void; setNextRequest(id: string): void };
  info: { requestId: string; requestName: string };
  cookies?: { all(): { name: string; value: string }[] };
  test: { (name: string, body: () => void): void; skip(name: string): void };
  sendRequest(
    request: object,
    done: (error: { message?: string } | null, response: PmResponse) => void,
  ): void;
}

/** A response. Without a code, none arrived. */
export interface PmResponse {
  code?: number;
  responseTime?: number;
  headers: HeaderList;
  text(): string | undefined;
  /** The bytes of the body. */
  stream?: { toString(encoding: "hex"): string };
}

/** The headers of a request or a response. */
export interface HeaderList {
  all(): { key: string; value: string; disabled?: boolean }[];
  add(header: { key: string; value: string }): void;
  remove(which: (header: { key: string; disabled?: boolean }) => boolean): void;
}

/** One script's view of the sandbox. Its timers stop working when that script ends. */
export interface Host {
  pm: Pm;
  setTimeout(callback: () => void, ms: number): unknown;
}

/** The text of a variable, with the variables in it resolved. Empty when it is not set. */
export function variable(pm: Pm, name: string): string {
  return resolved(pm, String(pm.variables.get(name) ?? ""));
}

/** Text with its variables filled in. Asking Postman is slow, and most text has none. */
export function resolved(pm: Pm, text: string): string {
  return text.includes("{{") ? pm.variables.replaceIn(text) : text;
}
