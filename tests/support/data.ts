import { join } from "node:path";

const ROOT = Deno.env.get("MCP2POSTMAN_DATA");

/** The `ignore` option of a test that needs the data folder named by `MCP2POSTMAN_DATA`. */
export const noData = !ROOT;

/** The path of a file or folder in the data folder. */
export function dataPath(...parts: string[]): string {
  if (!ROOT) throw new Error("MCP2POSTMAN_DATA is not set; give the test `ignore: noData`");
  return join(ROOT, ...parts);
}

/** A JSON file of the data folder. */
export function readData(...parts: string[]) {
  return JSON.parse(Deno.readTextFileSync(dataPath(...parts)));
}

/** The names of the JSON files directly inside one folder of the data, sorted. */
export function dataFiles(...parts: string[]): string[] {
  return [...Deno.readDirSync(dataPath(...parts))]
    .filter((entry) => entry.isFile && entry.name.endsWith(".json"))
    .map((entry) => entry.name)
    .sort();
}
