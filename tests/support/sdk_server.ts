// deno-lint-ignore-file no-import-prefix
/** A server built on the official SDK. Run as a program, it serves stdio: `sdk_server.ts <era>`. */
import {
  completable,
  createMcpHandler,
  localhostAllowedOrigins,
  McpServer,
  originValidationResponse,
  ResourceNotFoundError,
  ResourceTemplate,
} from "npm:@modelcontextprotocol/server@2.6.0";
import { serveStdio } from "npm:@modelcontextprotocol/server@2.6.0/stdio";
import { z } from "npm:zod@4.6.7";

const CITIES = ["Lisbon", "Oslo"];
const annotations = { readOnlyHint: true };

function structured(value: Record<string, unknown>) {
  const content = [{ type: "text" as const, text: JSON.stringify(value) }];
  return { content, structuredContent: value };
}

function weatherServer() {
  const server = new McpServer({ name: "sdk-weather", version: "1.0.0" });
  server.registerTool("forecast", {
    description: "The weather of the coming days.",
    inputSchema: z.object({
      region: z.string().min(2).meta({ "x-mcp-header": "Region" }),
      days: z.number().int().min(1).max(7).optional(),
      unit: z.enum(["celsius", "fahrenheit"]).default("celsius"),
    }),
    outputSchema: z.object({ region: z.string(), range: z.tuple([z.number(), z.number()]) }),
    annotations,
  }, ({ region }) => structured({ region, range: [12, 19.5] }));

  server.registerTool("locate", {
    description: "The city nearest to a point.",
    inputSchema: z.strictObject({
      point: z.tuple([z.number().min(-90).max(90), z.number().min(-180).max(180)]),
      label: z.string().nullable().optional(),
    }),
    annotations,
  }, () => ({ content: [{ type: "text", text: CITIES[0]! }] }));

  server.registerTool("report_storm", {
    description: "Files a storm report.",
    inputSchema: z.object({ severity: z.enum(["low", "high"]) }),
    annotations: { readOnlyHint: false },
  }, () => ({ content: [{ type: "text", text: "Filed." }] }));

  server.registerResource("about", "weather://about", { mimeType: "text/plain" }, (uri) => ({
    contents: [{ uri: uri.href, text: "Made-up weather." }],
  }));

  const cities = new ResourceTemplate("weather://cities/{city}", {
    list: undefined,
    complete: { city: () => CITIES },
  });
  server.registerResource("city", cities, { mimeType: "text/plain" }, (uri, { city }) => {
    if (!CITIES.includes(String(city))) throw new ResourceNotFoundError(uri.href);
    return { contents: [{ uri: uri.href, text: `Mild in ${city}.` }] };
  });

  server.registerPrompt("packing_list", {
    description: "Asks what to pack.",
    argsSchema: z.object({
      city: completable(z.string().refine((city) => CITIES.includes(city)), () => CITIES),
      occasion: z.string().optional(),
    }),
  }, ({ city }) => ({
    messages: [{ role: "user", content: { type: "text", text: `What do I pack for ${city}?` } }],
  }));
  return server;
}

/** The SDK's HTTP handler behind its own Origin check. */
export function sdkHandler(era: "modern" | "both") {
  const { fetch } = createMcpHandler(weatherServer, {
    legacy: era === "modern" ? "reject" : "stateless",
  });
  return (request: Request) =>
    originValidationResponse(request, localhostAllowedOrigins()) ?? fetch(request);
}

if (import.meta.main) {
  serveStdio(weatherServer, { legacy: Deno.args[0] === "modern" ? "reject" : "serve" });
}
