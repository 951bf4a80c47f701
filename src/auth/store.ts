import { digest } from "../common/digest.ts";
import { optionalVariable } from "../system/environment.ts";
import { Failure, messageOf } from "../common/failure.ts";
import { readTextIfPresent } from "../system/files.ts";
import { asObject, asString, parseJson } from "../common/json.ts";
import { type AuthContext, canonicalUrl } from "./context.ts";
import type { Login } from "./types.ts";

/** The format tag of a file in the store. */
export const STORE_FORMAT = "mcp2postman/auth@1";

/** What is kept about one server, in a file of its own. */
export type Entry = {
  login?: Login;
  /** By client id, the issuer that accepted a client which the user named. */
  issuers?: Record<string, string>;
};

/** Where the store is. `variable` reads the environment. */
export function storeFolder(
  variable: (name: string) => string | undefined = optionalVariable,
  os: typeof Deno.build.os = Deno.build.os,
): string | undefined {
  const under = (name: string, path: string): string | undefined => {
    const base = variable(name);
    // A relative path would put tokens wherever the command happens to run.
    if (!base || !/^([a-z]:)?[/\\]/i.test(base)) return undefined;
    return withSeparatorsOf(os, `${base}${path}/mcp2postman/auth`);
  };
  return under("XDG_CONFIG_HOME", "") ??
    (os === "windows"
      ? under("APPDATA", "")
      : under("HOME", os === "darwin" ? "/Library/Application Support" : "/.config"));
}

/** The store's folder, when Deno lets us use it in this way without asking. */
export function accessibleFolder(name: "read" | "write"): string | undefined {
  const path = storeFolder();
  return path && Deno.permissions.querySync({ name, path }).state === "granted" ? path : undefined;
}

/** The file of a target's server. Its name leaves out the URL's path, which may be a secret. */
export function entryPath({ target }: AuthContext, folder: string): string {
  // A collision costs a sign-in and no more: an entry names its server in full.
  const hash = digest(canonicalUrl(target)).slice(0, 8);
  const host = new URL(target.url).host.replace(/[^\w.-]/g, "_").slice(0, 100);
  return fileIn(folder, `${host}-${hash}.json`);
}

/** The path of a file in the store's folder. */
export function fileIn(folder: string, name: string): string {
  return withSeparatorsOf(Deno.build.os, `${folder}/${name}`);
}

/** These paths are shown, and cmd.exe takes a slash in a pasted one for a switch. */
function withSeparatorsOf(os: typeof Deno.build.os, path: string): string {
  return os === "windows" ? path.replaceAll("/", "\\") : path;
}

/** What is kept about a target's server. Throws a Failure when the file is damaged. */
export function readEntry(context: AuthContext, folder: string): Entry {
  const path = entryPath(context, folder);
  const text = readTextIfPresent(path, "token file");
  if (text === undefined) return {};
  const file = parseEntry(text);
  if (!file) {
    throw new Failure(
      "credentials",
      `The token file ${path} is damaged, or is not in the format ${STORE_FORMAT}.`,
      `Remove it with: mcp2postman logout ${context.targetFlags}`,
    );
  }
  if (file.url !== canonicalUrl(context.target)) return {};
  const { login, issuers } = file;
  for (const secret of [login?.tokens?.access, login?.tokens?.refresh, login?.client.secret]) {
    if (secret) context.secrets.add(secret, "token");
  }
  return { login, issuers };
}

/** The stored sign-in that a command may use. Whatever hinders reading it can wait for a 401. */
export function findLogin(context: AuthContext): Login | undefined {
  const folder = accessibleFolder("read");
  try {
    const login = folder ? readEntry(context, folder).login : undefined;
    const { clientId = login?.client.id } = context.target.oauth;
    return login?.tokens && login.client.id === clientId ? login : undefined;
  } catch (error) {
    context.debug(messageOf(error));
    return undefined;
  }
}

function parseEntry(text: string): Entry & { url?: string } | undefined {
  try {
    const file = asObject(parseJson(text));
    if (file.format !== STORE_FORMAT) return undefined;
    if (file.login === undefined) return file;
    const { resource, server, client, scopes, tokens } = asObject(file.login);
    const texts = [resource, asObject(server).issuer, asObject(server).token_endpoint];
    texts.push(asObject(client).id, tokens === undefined ? "" : asObject(tokens).access);
    return Array.isArray(scopes) && texts.every((t) => asString(t) !== undefined)
      ? file
      : undefined;
  } catch {
    // The parser's message would quote the file, and so a token.
    return undefined;
  }
}
