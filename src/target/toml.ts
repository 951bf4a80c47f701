import { parse, TomlError } from "smol-toml";
import { Failure } from "../common/failure.ts";
import type { JsonPath } from "../system/jsonc.ts";
import { Field } from "./field.ts";

/** The root of a TOML file. An error quotes nothing from it, since it may hold secrets. */
export function tomlField(text: string, path: string): Field {
  // The parser keeps no positions, so a value is named by its keys.
  const locate = (at: JsonPath): string => at.length > 0 ? `${path}, at ${at.join(".")}` : path;
  try {
    const table = parse(text, { integersAsBigInt: "asNeeded" });
    const json = JSON.stringify(
      table,
      (_, value) => typeof value === "bigint" ? `${value}` : value,
    );
    return new Field(JSON.parse(json), locate);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const problem = error.message.split("\n")[0]!.replace(/^Invalid TOML document: /, "");
    throw new Failure(
      "usage",
      `${path}, line ${error.line}, column ${error.column}: this is not valid TOML (${problem}).`,
      "Put text in straight quotes, and a Windows path in single ones: 'C:\\server.js'.",
    );
  }
}
