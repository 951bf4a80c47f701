import type { Field } from "./field.ts";
import type { SavedContext, SavedFile } from "./saved_files.ts";
import type { Entry } from "./target.ts";

/** Where each kind of authentication keeps its token. */
const TOKEN_KEYS = new Map([["bearer", "token"], ["oauth2", "accessToken"]]);

/** The header of the nearest authentication that does not say "inherit". */
export function authorization(files: SavedFile[], { variables, warn }: SavedContext): Entry[] {
  let chosen: Field | undefined;
  for (const { root, path } of files.toReversed()) {
    const field = root.get("auth");
    const listed = Array.isArray(field.value) ? field.items() : [field];
    // Of several, Postman takes the one that an inner level names, or else the last.
    const auth = listed.findLast((it) => !chosen || it.get("id").text() === chosen.text());
    const credentials = new Map(auth?.get("credentials").pairs());
    const type = auth?.get("type").text() ?? "inherit";
    if (type === "inherit") {
      if (credentials.get("id")?.text()) chosen = credentials.get("id");
      continue;
    }
    const tokenKey = TOKEN_KEYS.get(type);
    if (tokenKey === undefined && type !== "noauth") {
      warn(`The ${type} authentication of ${path} is not sent. Give its header with -H.`);
    }
    const token = tokenKey && credentials.get(tokenKey)?.text();
    if (!token) return [];
    variables.rememberSecretsOf(token, "token");
    const value = `${credentials.get("headerPrefix")?.text()?.trim() || "Bearer"} ${token}`;
    return [[
      "Authorization",
      () => variables.resolve(value, `the authentication of ${path}`),
      auth,
    ]];
  }
  const unknown = (): never =>
    chosen!.fail("no folder or collection has this authentication", "Choose it again in Postman.");
  return chosen ? [["Authorization", unknown]] : [];
}
