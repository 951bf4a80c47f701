import { Failure } from "../../common/failure.ts";
import type { CollectionOptions } from "../../postman/collection.ts";
import { URL_SECRET } from "../../postman/names.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import { placeholderName } from "../../target/expansion.ts";
import type { Target } from "../../target/target.ts";
import { addUrlSecrets, splitUrl } from "../../target/url.ts";
import type { Context } from "../context.ts";
import { givenHeaders } from "../server/target.ts";

/** Where `bridge` listens unless told otherwise. */
const BRIDGE_URL = "http://localhost:3000/mcp";

/** Whether a collection can reach the server only through the bridge. */
export function needsBridge({ source }: Snapshot): boolean {
  return source.stdio !== undefined || source.transport === "sse";
}

/** The URL and the headers of a collection. Secrets stay empty unless they are to be embedded. */
export async function collectionAddress(
  context: Context,
  snapshot: Snapshot,
  target: Target | undefined,
): Promise<Pick<CollectionOptions, "baseUrl" | "urlSecrets" | "headers">> {
  const { settings, secrets } = context;
  const direct = needsBridge(snapshot) ? undefined : snapshot.source;
  const live = direct && target?.kind === "http" ? target : undefined;
  const given = settings["base-url"];
  if (given !== undefined) addUrlSecrets(given, secrets);
  const url = splitUrl(given ?? direct?.url ?? BRIDGE_URL);
  if (
    given !== undefined && !given.includes("{{") &&
    !/^https?:$/.test(URL.parse(given)?.protocol ?? "")
  ) {
    const message = `--base-url ${url.shownUrl} is not an http or https URL.`;
    throw new Failure("usage", message, `Give one like ${BRIDGE_URL}.`);
  }

  const embedded = (value = ""): string => settings["embed-header-values"] ? value : "";
  const urlValues = given === undefined
    ? { ...live?.urlSecrets, ...url.urlSecrets }
    : url.urlSecrets;
  const placeholders = [
    ...JSON.stringify([url.shownUrl, snapshot.protection]).matchAll(URL_SECRET),
  ];
  const headers = new Map(
    [
      ...(direct?.headers ?? []).map((name): [string, string] => [name, ""]),
      ...Object.entries(live?.headers ?? await givenHeaders(context)),
      ...url.authorization ? [["Authorization", url.authorization] as const] : [],
    ].map(([name, value]) => [name.toLowerCase(), { name, value: embedded(value) }]),
  );
  return {
    baseUrl: url.shownUrl,
    urlSecrets: Object.fromEntries(
      placeholders.map(([, name]) => [name, embedded(urlValues[name!])]),
    ),
    headers: [...headers.values()].map((header) => {
      return { ...header, variable: placeholderName("header", header.name) };
    }),
  };
}
