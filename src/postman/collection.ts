import { HOW_TO_ALLOW_WRITES } from "../engine/model/access.ts";
import { getOwn, type JsonObject } from "../common/json.ts";
import { eraOf } from "../protocol/era.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import type { Suite } from "../plan/suite.ts";
import { type Case, casesIn, type Folder, isFolder } from "../engine/model/case.ts";
import { descriptionText } from "./description.ts";
import { sealed } from "./fingerprint.ts";
import { headOf } from "./head.ts";
import { itemPieces } from "./items.ts";
import { libraryFor } from "./library.ts";
import { VARIABLE } from "./names.ts";
import { oauthSettings, oauthVariables, sendsSecretInBody } from "./oauth.ts";
import { RequestWriter } from "./request.ts";
import { collectionScript } from "./script.ts";
import { hasAdditions, type OwnWork } from "./stored/own_work.ts";
import { BodyVariables, type Variable, VariableNames } from "./variables.ts";

/** How a suite is to be written as a collection. A secret that is to stay out is given as "". */
export interface CollectionOptions {
  name: string;
  /** Each `{{variable}}` in it is one of `urlSecrets`. */
  baseUrl: string;
  urlSecrets: Record<string, string>;
  /** The user's headers, each with the name that it wants for its variable. */
  headers: { name: string; variable: string; value: string }[];
  /** The secrets of the values files are written out too. */
  embedsSecrets?: boolean;
  bodyVariables: boolean;
  allowWrites: boolean;
  strict: boolean;
  /** What a user added to the collection that this one replaces. */
  own?: OwnWork;
}

/** A collection, and the variables that its environment must have. */
export interface Collection {
  /** The JSON text, in pieces. */
  text: Iterable<string>;
  environment: Variable[];
}

/** A suite as a Postman collection, format v2.1. The same input gives the same bytes. */
export function collectionOf(
  suite: Suite,
  snapshot: Snapshot,
  options: CollectionOptions,
): Collection {
  const names = new VariableNames([...Object.values(VARIABLE), ...Object.keys(options.urlSecrets)]);
  const headers = options.headers.map((it) => ({ ...it, variable: names.claim(it.variable) }));
  const baseUrl = { key: VARIABLE.baseUrl, value: options.baseUrl };
  const own: Variable[] = [
    ...headers.map(({ variable, value }) => ({ key: variable, value, secret: true })),
    ...Object.entries(options.urlSecrets).map(([key, value]) => ({ key, value, secret: true })),
    ...oauthVariables(snapshot.protection),
  ];
  const taken = new Set([...Object.values(VARIABLE), ...own.map(({ key }) => key)]);
  for (const [name, { kind }] of suite.values?.sources ?? []) {
    // Postman makes the value of a variable such as $guid itself.
    if (kind !== "variable" || taken.has(name) || name.startsWith("$")) continue;
    const value = options.embedsSecrets ? getOwn(suite.values!.variables, name) : undefined;
    own.push({ key: names.claim(name), value: value ?? "", secret: true });
  }
  const secrets = own.filter(({ secret }) => secret);
  const variables = [
    baseUrl,
    { key: VARIABLE.protocolVersion, value: suite.version },
    { key: VARIABLE.sessionId, value: "" },
    { key: VARIABLE.allowWrites, value: String(options.allowWrites) },
    { key: VARIABLE.strict, value: String(options.strict) },
    ...own,
  ];
  const cases = casesIn(suite.folders);
  const script = collectionScript({
    version: suite.version,
    client: suite.client,
    secrets: secrets.map(({ key }) => key),
    secretInBody: sendsSecretInBody(snapshot.protection) || undefined,
  }, libraryFor(cases, options.own));
  const switchedOff = new Set(suite.coverage.switchedOff);
  const describe = (folder: Folder): string => folderDescription(folder, switchedOff);
  const generated = {
    name: options.name,
    description: overview(snapshot),
    variables,
    auth: oauthSettings(snapshot.protection),
    script,
    folderDescriptions: foldersIn(suite.folders).map(describe),
  };
  const head = headOf(generated, options.own);

  const bodyVariables = options.bodyVariables ? new BodyVariables(cases, names) : undefined;
  const { allowWrites } = options;
  const era = eraOf(suite.version);
  const writer = new RequestWriter({ era, headers, allowWrites, bodyVariables });
  const text = pieces(head, itemPieces(suite.folders, options.own?.items ?? [], writer, describe));
  return {
    text: options.own && hasAdditions(options.own) ? unsealed(text) : sealed(text),
    // The token endpoint stands beside the client's secret, so that the two cannot drift apart.
    environment: [
      baseUrl,
      ...own.filter(({ key, secret }) => secret || key === VARIABLE.tokenUrl),
      ...bodyVariables?.all ?? [],
    ],
  };
}

function overview({ instructions, protocol_version }: Snapshot): string {
  return [
    instructions && descriptionText(instructions),
    `Contract tests for an MCP server, protocol revision ${protocol_version}, written by mcp2postman.` +
    " Run the whole collection, one folder or one request; each opens a session when it needs one.",
    "Set the variable `strict` to true to make warnings fail.",
  ].filter(Boolean).join("\n\n");
}

function* pieces(head: JsonObject, items: Iterable<string>): Generator<string> {
  yield `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "item": [`;
  yield* items;
  yield "\n  ]";
}

function* unsealed(pieces: Iterable<string>): Generator<string> {
  yield* pieces;
  yield "\n}\n";
}

function folderDescription({ description, tool }: Folder, switchedOff: Set<string>): string {
  const notice = tool && switchedOff.has(tool.name) &&
    `**Switched off**, because this tool may write. To call it, ${HOW_TO_ALLOW_WRITES}.`;
  return [notice, description && descriptionText(description)].filter(Boolean).join("\n\n");
}

function foldersIn(items: (Folder | Case)[]): Folder[] {
  return items.filter(isFolder).flatMap((folder) => [folder, ...foldersIn(folder.items)]);
}
