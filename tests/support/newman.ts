// deno-lint-ignore no-import-prefix
import newman from "npm:newman@6.2.2";

/** One `pm.test`, as newman reports it. */
export interface Assertion {
  name: string;
  status: "passed" | "failed" | "skipped";
  /** Why it failed. */
  message?: string;
}

/** One request of the collection. */
export interface RequestRun {
  name: string;
  /** The folders around it, outermost first. */
  path: string[];
  /** False when a script skipped it. */
  sent: boolean;
  assertions: Assertion[];
}

/** What one run of newman did. */
export interface NewmanRun {
  requests: RequestRun[];
  /** Scripts that threw, each as `<request>: <message>`. */
  scriptErrors: string[];
  /** Requests that got no answer, each as `<request>: <message>`. */
  requestErrors: string[];
  totals: Record<Assertion["status"] | "requests", number>;
  /** Whether newman's command line would exit 0. */
  green: boolean;
}

/** What to run, and with which variables. */
export interface NewmanOptions {
  /** An environment, or the path of one. */
  environment?: object | string;
  /** As `--env-var`. */
  variables?: Record<string, string>;
  /** As `--folder`: the names of folders or of single requests. */
  folder?: string | string[];
  /** As `--iteration-count`. */
  iterationCount?: number;
  /** `["cli"]` prints the run. */
  reporters?: string[];
}

interface Item {
  name: string;
  parent(): Item | undefined;
}

/** Runs a collection, or the path of one, under real newman. Runs may go side by side. */
export function runNewman(
  collection: object | string,
  { variables = {}, ...options }: NewmanOptions = {},
): Promise<NewmanRun> {
  const requests: RequestRun[] = [];
  const scriptErrors: string[] = [];
  const requestErrors: string[] = [];
  const current = () => requests.at(-1)!;
  const noteIn = (errors: string[]) => (error: Error | null) => {
    if (error) errors.push(`${current().name}: ${error.message}`);
  };
  const envVar = Object.entries(variables).map(([key, value]) => ({ key, value }));

  return new Promise((resolve, reject) => {
    // The summary leaves out a request that a script skipped, so the results come from events.
    newman.run(
      { collection, envVar, ...options },
      (error: Error | null, summary: { run: { failures: unknown[] } }) => {
        if (error) return reject(error);
        const green = summary.run.failures.length === 0;
        resolve({ requests, scriptErrors, requestErrors, totals: totalsOf(requests), green });
      },
    )
      .on("beforeItem", (_: unknown, { item }: { item: Item }) => {
        requests.push({ name: item.name, path: foldersOf(item), sent: false, assertions: [] });
      })
      .on("beforeTest", () => current().sent = true)
      .on("assertion", (error: Error | null, event: { assertion: string; skipped: boolean }) => {
        const status = event.skipped ? "skipped" : error ? "failed" : "passed";
        const why = error && { message: error.message };
        current().assertions.push({ name: event.assertion, status, ...why });
      })
      .on("script", noteIn(scriptErrors))
      .on("request", noteIn(requestErrors));
  });
}

function foldersOf(item: Item): string[] {
  const folder = item.parent();
  // The outermost parent is the collection itself.
  return folder?.parent() ? [...foldersOf(folder), folder.name] : [];
}

function totalsOf(requests: RequestRun[]): NewmanRun["totals"] {
  const totals = { requests: requests.length, passed: 0, failed: 0, skipped: 0 };
  for (const { status } of requests.flatMap((request) => request.assertions)) totals[status]++;
  return totals;
}
