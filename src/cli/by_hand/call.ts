import type { Client } from "../../client/client.ts";
import { Failure } from "../../common/failure.ts";
import { type JsonObject, mapStrings } from "../../common/json.ts";
import { didYouMean } from "../../common/suggest.ts";
import { show } from "../../common/text.ts";
import type { Listing } from "../../protocol/listings.ts";
import type { ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { checkArguments, readGiven, type Signature } from "./arguments.ts";
import { type Connection, type Outcome, perform } from "./perform.ts";

/** What differs between calling a tool and getting a prompt. */
interface Callable {
  method: string;
  listing: Listing;
  /** `entry` is undefined when the listing does not have it, and the call goes ahead anyway. */
  signatureOf(entry: JsonObject | undefined): Signature;
  /** `written` are the arguments as they were given, with their variables. */
  send(
    connection: Connection,
    params: JsonObject,
    entry: JsonObject | undefined,
    written?: JsonObject,
  ): Promise<Outcome>;
}

/** Calls the tool or prompt that the command line names, with its arguments or a saved message. */
export async function call(invocation: Invocation, callable: Callable): Promise<ExitCode> {
  const { settings: { unchecked }, positionals, terminal } = invocation;
  const { method, listing } = callable;
  const name = positionals[0]!;
  const written = await readGiven(invocation);
  return await perform(invocation, (target, substitute) => {
    // An unchecked call repeats a test case, whose text may come from the server.
    const given = written && !unchecked ? mapStrings(written, substitute) : written;
    const saved = given ? undefined : target.saved?.paramsFor(method, name);
    return async (connection) => {
      const entry = await lookUp(invocation, connection.client, listing, unchecked || !!saved);
      if (saved) return await callable.send(connection, saved, entry);
      const { values, problems, doubts } = checkArguments(given, callable.signatureOf(entry));
      if (problems.length > 0 && !unchecked) {
        throw new Failure(
          "usage",
          [`The arguments do not fit the ${listing.noun} ${show(name)}:`, ...problems, ...doubts]
            .join("\n  "),
          "Nothing was sent. --unchecked sends the call as it is.",
        );
      }
      for (const doubt of doubts) terminal.warn(doubt);
      const _meta = { progressToken: "call" };
      return await callable.send(
        connection,
        { name, arguments: values, _meta },
        entry,
        written?.values,
      );
    };
  });
}

async function lookUp(
  { positionals: [name], terminal }: Invocation,
  client: Client,
  listing: Listing,
  mayBeUnlisted: boolean,
): Promise<JsonObject | undefined> {
  const { entries, incomplete } = await client.list(listing);
  const entry = entries.find((candidate) => candidate.name === name);
  if (entry || mayBeUnlisted) return entry;
  if (incomplete !== undefined) {
    terminal.warn(`The call is not checked, because ${listing.method} failed: ${incomplete}`);
    return undefined;
  }
  throw new Failure(
    "usage",
    `The server has no ${listing.noun} ${show(name)}.`,
    didYouMean(name!, entries.map((candidate) => String(candidate.name))) ??
      `"${listing.name} list" shows what it has; --unchecked sends the call anyway.`,
  );
}
