/** Small servers whose tools behave as a test tells them to. */
import { httpHandler } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import { cli, projectPath } from "../support/cli.ts";
import { serve } from "../support/servers.ts";
import { catalogOf } from "./catalog.ts";

/** Leaves three cases for each tool of {@link catalogOf}, beside the lifecycle and the listing. */
export const TOOLS_ONLY = [
  "--no-protocol-tests",
  "--no-resources",
  "--no-prompts",
  "--no-real-data",
  "--no-teardown",
];

/**
 * A server on HTTP. `intercept` sees each message, with a function that gives the proper answer.
 * `seen` holds the HTTP method, or else the tool or the method, of every request.
 */
export function httpServer(catalog, intercept = (_message, answer) => answer(), era = "legacy") {
  const handler = httpHandler(catalog, ERAS.get(era));
  const [seen, bodies] = [[], []];
  const server = serve(async (request) => {
    const { url, method, headers } = request;
    const body = await request.text();
    const message = /^\{.*\}$/s.test(body) ? JSON.parse(body) : {};
    const answer = () => handler(new Request(url, { method, headers, body: body || undefined }));
    const name = message.params?.name ?? message.method ?? method;
    seen.push(name);
    bodies.push(body);
    return intercept({ ...message, name, headers }, answer);
  });
  return { ...server, seen, bodies };
}

/** The flags that start stdio_server.ts, which keeps its lock and its log in `folder`. */
export function stdioTarget(folder, ...tools) {
  const program = [
    Deno.execPath(),
    "run",
    "-A",
    "--no-config",
    projectPath("tests/runner/stdio_server.ts"),
  ];
  return ["--allow-stdio", "--", ...program, folder, ...tools];
}

/** Runs `test --json`. `having` gives the names of the cases with a verdict. */
export async function runTest(...args) {
  const { code, stdout, stderr } = await cli(["test", "--json", ...args]);
  const report = JSON.parse(stdout);
  const having = (verdict) =>
    report.cases.filter((it) => it.verdict === verdict).map((it) => it.name);
  return { ...report, code, stdout, stderr, having };
}

export { catalogOf };
