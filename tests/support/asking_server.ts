// deno-lint-ignore-file no-import-prefix
/** A server on the official SDK whose tools ask back. Run as a program, it serves stdio. */
import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  localhostAllowedOrigins,
  McpServer,
  originValidationResponse,
} from "npm:@modelcontextprotocol/server@2.6.0";
import { serveStdio } from "npm:@modelcontextprotocol/server@2.6.0/stdio";
import { z } from "npm:zod@4.6.7";

const annotations = { readOnlyHint: true };
const said = (text: string) => ({ content: [{ type: "text" as const, text }] });

function askingServer(onWipe: () => void) {
  const server = new McpServer({ name: "sdk-asking", version: "1.0.0" });
  const guest = z.object({ name: z.string(), seats: z.number().int().min(2).default(4) });
  server.registerTool("get_greeting", { description: "Greets.", annotations }, ({ mcpReq }) => {
    const given = acceptedContent(mcpReq.inputResponses, "guest", guest);
    if (given) return said(`Hello ${given.name}, party of ${given.seats}.`);
    if (mcpReq.inputResponses) return said("Nobody to greet.");
    const asked = inputRequired.elicit({ message: "Who is there?", requestedSchema: guest });
    return inputRequired({ inputRequests: { guest: asked } });
  });

  server.registerTool(
    "get_context",
    { description: "Looks around.", annotations },
    ({ mcpReq }) => {
      if (mcpReq.inputResponses) return said(JSON.stringify(mcpReq.inputResponses));
      const messages = [{ role: "user" as const, content: { type: "text" as const, text: "Hi" } }];
      return inputRequired({
        inputRequests: {
          roots: inputRequired.listRoots(),
          text: inputRequired.createMessage({ messages, maxTokens: 5 }),
        },
      });
    },
  );

  const consent = z.object({ confirm: z.boolean() });
  server.registerTool("flush_cache", { description: "Empties the cache." }, ({ mcpReq }) => {
    if (!mcpReq.inputResponses) {
      const asked = inputRequired.elicit({ message: "Go on?", requestedSchema: consent });
      return inputRequired({ inputRequests: { consent: asked } });
    }
    if (!acceptedContent(mcpReq.inputResponses, "consent", consent)?.confirm) return said("Kept.");
    onWipe();
    return said("Emptied.");
  });
  return server;
}

/** The modern HTTP handler. `onWipe` hears of each confirmed write. */
export function askingHandler(onWipe = () => {}) {
  const { fetch } = createMcpHandler(() => askingServer(onWipe), { legacy: "reject" });
  return (request: Request) =>
    originValidationResponse(request, localhostAllowedOrigins()) ?? fetch(request);
}

if (import.meta.main) serveStdio(() => askingServer(() => {}), { legacy: "serve" });
