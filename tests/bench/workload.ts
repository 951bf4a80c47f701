/** Synthetic read-only tools of 8 attributes, 3 of them required. No two schemas are the same. */
export function workloadTools(count: number) {
  return Array.from({ length: count }, (_, index) => ({
    name: `get_report_${index}`,
    description: `Returns report number ${index}.`,
    annotations: { readOnlyHint: true },
    inputSchema: {
      type: "object",
      properties: {
        title: { type: "string", description: `The title of report ${index}` },
        rows: {
          type: "integer",
          minimum: 1,
          maximum: 100 + index,
          description: `Rows of ${index}`,
        },
        scale: { type: "number", description: `The scale of chart ${index}` },
        detailed: { type: "boolean", description: `Whether report ${index} has details` },
        style: { type: "string", enum: ["plain", "rich", `custom-${index}`] },
        labels: { type: "array", items: { type: "string" }, description: `Labels of ${index}` },
        page: { type: "object", properties: { [`margin${index}`]: { type: "number" } } },
        since: { type: "string", format: "date-time", description: `The start of period ${index}` },
      },
      required: ["title", "rows", "scale"],
    },
  }));
}

/** The first argument that is missing or of the wrong type. Cheap, so that it is not what is timed. */
export function firstFault(
  { properties, required }: ReturnType<typeof workloadTools>[number]["inputSchema"],
  args: Record<string, unknown>,
): string | undefined {
  const types: Record<string, { type: string }> = properties;
  return required.find((name) => !(name in args)) ?? Object.keys(args).find((name) => {
    const value = args[name];
    const type = Array.isArray(value) ? "array" : value === null ? "null" : typeof value;
    return types[name]?.type === "integer" ? !Number.isInteger(value) : types[name]?.type !== type;
  });
}

/** Tools that hold records: for each noun a list, a get, a create and a delete, under a parent. */
export function linkedTools(count: number) {
  const word = (index: number) =>
    [...index.toString(20)].map((it) => `${"bcdfghjklmnpqrtvwxyz"[parseInt(it, 20)]}o`).join("");
  const text = { type: "string" };
  return Array.from({ length: count }, (_, index) => {
    const [noun, parent] = [word(400 + (index >> 2)), word(400 + (index >> 5))];
    const [verb, own] = [
      ["list", { limit: { type: "integer" } }],
      ["get", { [`${noun}_id`]: text }],
      ["create", { title: text }],
      ["delete", { [`${noun}_id`]: text }],
    ][index % 4] as [string, object];
    const properties = { ...noun !== parent && { [`${parent}_id`]: text }, ...own };
    return {
      name: `${verb}_${noun}${verb === "list" ? "s" : ""}`,
      description: `Does ${verb} on a ${noun}.`,
      inputSchema: { type: "object", properties, required: Object.keys(properties) },
    };
  });
}

/** The first four of {@link linkedTools}, over and over, under numbered names. */
export function oneNounTools(count: number) {
  const tools = linkedTools(4);
  return Array.from({ length: count }, (_, index) => {
    const tool = tools[index % 4]!;
    return { ...tool, name: `${tool.name}_${index >> 2}` };
  });
}

/** Scenarios of five steps each, for the tools of {@link workloadTools}. */
export function scenarioText(steps: number): string {
  return Array.from(
    { length: steps },
    (_, index) =>
      `${index % 5 === 0 ? `---\nname: Scenario ${index}\nsteps:\n` : ""}  - call: get_report_${
        index % 10
      }
    args: { title: "Report {{$unique}}", rows: 1, scale: 2 }
    expect: { $contains: report }\n`,
  ).join("");
}
