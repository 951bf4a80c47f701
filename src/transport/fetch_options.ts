/** The part of `fetch` that we use. */
export type Fetch = (url: string | URL, init: FetchOptions) => Promise<Response>;

/** How a request is sent. */
export interface FetchOptions {
  method: string;
  headers: Headers | Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Gives the request a new connection, which the server cannot be closing as idle. */
  newConnection?: boolean;
}
