import { Refusal } from "../../examples/demo_server/features.ts";
import { ERAS, errorResponse, serveLegacy } from "../../examples/demo_server/protocol.ts";

const said = (text, isError = false) => ({ content: [{ type: "text", text }], isError });

/**
 * A catalog of tools that each take a string `id`. One whose name starts with "write" may write,
 * and one whose name starts with "picky" knows only the id "real".
 */
export function catalogOf(...names) {
  const tools = names.map((name) => ({
    definition: {
      name,
      inputSchema: {
        type: "object",
        properties: { id: { type: "string", description: "Which one" } },
        required: ["id"],
      },
      annotations: { readOnlyHint: !name.startsWith("write") },
    },
    call({ id }) {
      if (typeof id !== "string") return said("id must be a string", true);
      return name.startsWith("picky") && id !== "real" ? said("Not found", true) : said("ok");
    },
  }));
  const info = { name: "small", version: "1" };
  return { info, instructions: "", tools, resources: [], templates: [], prompts: [] };
}

/** The response of a legacy server with this catalog, for a transport of the test's own. */
export function answerLegacy(catalog, { id, method, params = {} }) {
  try {
    return {
      jsonrpc: "2.0",
      id,
      result: serveLegacy(catalog, ERAS.get("legacy"), { id, method, params }),
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return errorResponse(error, id);
  }
}
