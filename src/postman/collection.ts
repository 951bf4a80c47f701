import { HOW_TO_ALLOW_WRITES } from "../engine/model/access.ts";
import { stableId } from "../common/digest.ts";
import type { JsonObject } from "../common/json.ts";
import { eraOf } from "../protocol/era.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import type { Suite } from "../plan/suite.ts";
import { type Case, casesIn, type Folder, isFolder } from "../engine/model/case.ts";
import { descriptionText } from "./description.ts";
import { VARIABLE } from "./names.ts";
import { oauthSettings, oauthVariables, sendsSecretInBody } from "./oauth.ts";
import { type RequestSettings, RequestWriter } from "./request.ts";
import { collectionScript } from "./script.ts";
import { BodyVariables, type Variable, VariableNames } from "./variables.ts";

const SCHEMA = "https://schema.getpostman.com/json/collection/v2.1.0/collection.json";
const PIECE_LENGTH = 64 * 1024;

/** How a suite is to be written as a collection. A secret that is to stay out is given as "". */
export interface CollectionOptions {
  name: string;
  /** Each `{{variable}}` in it is one of `urlSecrets`. */
  baseUrl: string;
  urlSecrets: Record<string, string>;
  /** The user's headers, each with the name that it wants for its variable. */
  headers: { name: string; variable: string; value: string }[];
  bodyVariables: boolean;
  allowWrites: boolean;
  strict: boolean;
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
  const secrets = own.filter(({ secret }) => secret);
  const variables = [
    baseUrl,
    { key: VARIABLE.protocolVersion, value: suite.version },
    { key: VARIABLE.sessionId, value: "" },
    { key: VARIABLE.allowWrites, value: String(options.allowWrites) },
    { key: VARIABLE.strict, value: String(options.strict) },
    ...own,
  ];
  const script = collectionScript({
    version: suite.version,
    secrets: secrets.map(({ key }) => key),
    secretInBody: sendsSecretInBody(snapshot.protection) || undefined,
  });
  const head = {
    info: {
      _postman_id: stableId(`collection ${options.name}`),
      name: options.name,
      description: overview(snapshot),
      schema: SCHEMA,
    },
    variable: variables.map(({ key, value }) => ({ key, value, type: "string" })),
    auth: oauthSettings(snapshot.protection),
    event: [{ listen: "prerequest", script: { type: "text/javascript", exec: [script] } }],
  };

  const bodyVariables = options.bodyVariables
    ? new BodyVariables(casesIn(suite.folders), names)
    : undefined;
  const { allowWrites } = options;
  return {
    text: pieces(head, suite, { era: eraOf(suite.version), headers, allowWrites, bodyVariables }),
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

function* pieces(head: JsonObject, suite: Suite, settings: RequestSettings): Generator<string> {
  const writer = new RequestWriter(settings);
  const switchedOff = new Set(suite.coverage.switchedOff);
  let piece = `${JSON.stringify(head, null, 2).slice(0, -2)},\n  "item": [`;

  function* write(items: (Folder | Case)[], indent: string): Generator<string> {
    for (const [index, item] of items.entries()) {
      piece += `${index > 0 ? "," : ""}\n${indent}`;
      if (isFolder(item)) {
        piece += `{${folderHead(item, switchedOff)}, "item": [`;
        yield* write(item.items, `${indent}  `);
        piece += `\n${indent}]}`;
      } else piece += writer.item(item, indent);
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = "";
    }
  }
  yield* write(suite.folders, "    ");
  yield `${piece}\n  ]\n}\n`;
}

function folderHead({ name, description, tool }: Folder, switchedOff: Set<string>): string {
  const notice = tool && switchedOff.has(tool.name) &&
    `**Switched off**, because this tool may write. To call it, ${HOW_TO_ALLOW_WRITES}.`;
  const text = [notice, description && descriptionText(description)].filter(Boolean).join("\n\n");
  return `"name": ${JSON.stringify(name)}${text && `, "description": ${JSON.stringify(text)}`}`;
}
