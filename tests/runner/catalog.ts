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
