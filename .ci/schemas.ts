// Writes the JSON Schemas that editors use, from the definitions that the files are checked against.
import { projectSchema } from "../src/project/file/schema.ts";
import { scenarioSchema } from "../src/scenarios/schema.ts";

for (
  const [name, schema] of Object.entries({ project: projectSchema(), scenario: scenarioSchema() })
) {
  Deno.writeTextFileSync(`docs/schemas/${name}.schema.json`, JSON.stringify(schema, null, 2));
}
