/** Picks files and folders out of the listing of a folder. */
import type { FoundKey } from "./keys.ts";
import { mayPassOn } from "./passable.ts";
import { fieldText } from "./record.ts";

const TEXT_FILE = /\.(?:md|txt|csv|html?|rst)$/i;

/** The files among some keys, or the folders, each with its way from the `folder` that was listed. */
export function pathsAmong(keys: FoundKey[], noun: string, folder = ""): FoundKey[] {
  // Small text files are the cheapest to read, and the likeliest to be taken by any tool.
  const rank = ({ text }: FoundKey): number =>
    TEXT_FILE.test(text) ? 0 : /\.\w+$/.test(text) ? 1 : 2;
  return keys.filter((key) =>
    noun === "file"
      ? !(isFolder(key) ?? (folder === "" && rank(key) === 2))
      : isFolder(key) ?? rank(key) === 2
  )
    .sort((one, other) => rank(one) - rank(other))
    .map((key) => {
      const isWhole = /^\.?$/.test(folder) || /^(?:[a-z]:)?[/\\]/i.test(key.text) ||
        key.text.startsWith(`${folder}/`);
      const text = isWhole ? key.text : `${folder.replace(/[/\\]$/, "")}/${key.text}`;
      return { ...key, text, value: text, sure: false };
    })
    .filter(({ text }) => mayPassOn(text));
}

/** Undefined when the listing does not say. */
function isFolder({ record, text }: FoundKey): boolean | undefined {
  const { isdirectory, isfolder } = record.fields;
  const type = fieldText(record, "type") ?? fieldText(record, "kind") ?? record.under;
  if (/^(?:dir|folder|tree)/i.test(type) && record.text?.includes(".") !== true) return true;
  if (text.endsWith("/") || (isdirectory ?? isfolder) === true) return true;
  return /^(?:file|blob)/i.test(type) || (isdirectory ?? isfolder) === false ? false : undefined;
}
