/** A modern server whose every answer the test chooses. */
import { serve } from "../support/servers.ts";

/** A JSON-RPC error to give in place of a result. */
export class Refusal {
  constructor(readonly code: number, readonly message: string, readonly data?: unknown) {}
}

type Params = Record<string, unknown>;
type Answer = object | ((params: Params, request: Request, body: string) => unknown);

/** Answers each method from `answers`, and any other with -32601. `seen` is what it was sent. */
export function mock(answers: Record<string, Answer>) {
  const seen: { method: string; params: Params; body: string; headers: Headers }[] = [];
  const capabilities = Object.fromEntries(
    Object.keys(answers).map((method) => [method.split("/")[0], {}]),
  );
  const all: Record<string, Answer> = {
    "server/discover": { supportedVersions: ["2026-07-28"], capabilities },
    ...answers,
  };
  const server = serve(async (request) => {
    const body = await request.text();
    const { id, method, params } = JSON.parse(body);
    seen.push({ method, params, body, headers: request.headers });
    const given = all[method] ?? new Refusal(-32601, "Method not found");
    const answer = typeof given === "function" ? await given(params, request, body) : given;
    if (answer instanceof Response) return answer;
    const outcome = answer instanceof Refusal ? { error: answer } : { result: answer };
    return Response.json({ jsonrpc: "2.0", id, ...outcome });
  });
  return { ...server, seen, calls: () => seen.filter(({ method }) => method === "tools/call") };
}

/** A server with the one tool `t`. */
export function mockTool(answer: Answer, inputSchema: object = { type: "object" }) {
  return mock({ "tools/list": { tools: [{ name: "t", inputSchema }] }, "tools/call": answer });
}

/** A tool result of one text block. */
export function textResult(text: string) {
  return { content: [{ type: "text", text }] };
}
