import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseExactJson } from "../../common/exact_json.ts";
import { Failure } from "../../common/failure.ts";
import { isObject, jsonIn } from "../../common/json.ts";
import { didYouMean } from "../../common/suggest.ts";
import type { ClientSide } from "../../engine/answering/answers.ts";
import type { Wish } from "../../protocol/exchange.ts";
import type { Settings } from "./settings.ts";

const ACTIONS = ["accept", "decline", "cancel"] as const;

/** What `--answer` and `--root` tell a server that asks. */
export function answersOf({ answer, root }: Settings): Omit<ClientSide, "capabilities"> {
  return {
    answer: answer === undefined ? undefined : wishIn(answer),
    roots: root.length > 0 ? root.map(rootUri) : undefined,
  };
}

function wishIn(text: string): Wish {
  const action = ACTIONS.find((it) => it === text);
  const fields = jsonIn(text, parseExactJson);
  if (action) return action;
  if (isObject(fields)) return fields;
  throw new Failure(
    "usage",
    "--answer takes accept, decline, cancel, or the fields of a form as a JSON object.",
    didYouMean(text, ACTIONS) ?? `For example: --answer '{"name": "Ada"}'`,
  );
}

/** A folder need not exist here: the server may run on another machine. */
function rootUri(folder: string): string {
  if (folder === "") throw new Failure("usage", "--root needs the path of a folder.");
  return folder.startsWith("file://") ? folder : pathToFileURL(resolve(folder)).href;
}
