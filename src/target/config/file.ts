import { readText } from "../../system/files.ts";
import { type Field, jsoncField } from "../field.ts";

/** The root of a config file: TOML or YAML by its name, and otherwise JSON. */
export async function readConfigFile(path: string): Promise<Field> {
  const text = readText(path, "config file");
  if (/\.toml$/i.test(path)) return (await import("../toml.ts")).tomlField(text, path);
  if (/\.ya?ml$/i.test(path)) return (await import("../yaml.ts")).yamlField(text, path);
  return await jsoncField(text, path);
}
