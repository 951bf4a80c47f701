import { stableId } from "../common/digest.ts";
import type { JsonObject } from "../common/json.ts";
import {
  authMark,
  descriptionsMark,
  END_OF_SCRIPT,
  fingerprint,
  type HeadRecord,
} from "./fingerprint.ts";
import type { OwnWork } from "./stored/own_work.ts";
import type { Variable } from "./variables.ts";

const SCHEMA = "https://schema.getpostman.com/json/collection/v2.1.0/collection.json";

/** All that is generated besides the requests. */
export interface GeneratedHead {
  name: string;
  description: string;
  variables: Variable[];
  auth: JsonObject | undefined;
  script: string;
  folderDescriptions: string[];
}

/** A collection without its items, with what a user added to the one that it replaces. */
export function headOf(generated: GeneratedHead, own: OwnWork | undefined): JsonObject {
  const { name, description, script } = generated;
  // Where a user has taken a name that is only now generated, theirs stays.
  const taken = new Set(own?.variables.map(({ key }) => key));
  const variables = generated.variables.filter(({ key }) => !taken.has(key));
  const auth = own?.auth ? undefined : generated.auth;
  const record: HeadRecord = {
    script: fingerprint(script),
    auth: authMark(auth),
    descriptions: descriptionsMark([description, ...generated.folderDescriptions]),
    variables: Object.fromEntries(variables.map(({ key, value }) => [key, fingerprint(value)])),
  };
  const marked = `${script}\n${END_OF_SCRIPT}${JSON.stringify(record)}`;
  const exec = [...own?.before ?? [], marked, ...own?.after ?? []];
  return {
    info: { _postman_id: stableId(`collection ${name}`), name, description, schema: SCHEMA },
    variable: [
      ...variables.map(({ key, value }) => ({ key, value, type: "string" })),
      ...own?.variables ?? [],
    ],
    auth: own?.auth ?? auth,
    event: [
      { listen: "prerequest", script: { type: "text/javascript", exec } },
      ...own?.events ?? [],
    ],
  };
}
