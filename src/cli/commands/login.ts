import { openBrowser } from "../../auth/browser.ts";
import { ownAuthorization } from "../../auth/context.ts";
import { signIn } from "../../auth/sign_in.ts";
import { Failure } from "../../common/failure.ts";
import { oneLine } from "../../common/text.ts";
import { authContext } from "../../project/server/connection.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";

/** Signs in through the browser, and stores the tokens for later commands. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal, secrets } = invocation;
  const metadataUrl = checkedMetadataUrl(invocation);
  const context = await authContext(invocation);
  const { login, path } = await signIn(context, {
    metadataUrl,
    visit: (url) => visit(invocation, url),
  });
  const { resource, server: { issuer }, client, scopes } = login;
  if (metadataUrl && client.id !== metadataUrl) {
    terminal.warn(`The client metadata document was not used: the client is ${client.id}.`);
  }
  if (ownAuthorization(context.target) !== undefined) {
    terminal.warn("The target has an Authorization header. Remove it, or it is sent instead.");
  }
  if (settings.json) {
    terminal.printJson(secrets.redactData({ resource, issuer, clientId: client.id, scopes, path }));
  } else {
    const scope = scopes.length > 0 ? `, asking for "${scopes.join(" ")}"` : "";
    terminal.print(oneLine(secrets.redact(`Signed in to ${context.target.shownUrl}${scope}.`)));
    terminal.note(`The token is in ${path}`);
  }
  return EXIT.ok;
}

function checkedMetadataUrl({ settings }: Invocation): string | undefined {
  const given = settings["client-metadata-url"];
  if (given === undefined) return undefined;
  const url = URL.parse(given);
  if (url?.protocol === "https:" && url.pathname !== "/") return given;
  throw new Failure(
    "usage",
    "--client-metadata-url takes an https URL with a path.",
    "Write it as in the document's client_id, such as https://example.com/client.json.",
  );
}

function visit({ settings, terminal }: Invocation, url: URL): void {
  const opened = !settings["no-browser"] && openBrowser(url);
  const lead = opened ? "If no browser has opened, sign in at" : "Sign in with a browser at";
  // The URL must show even with --quiet, and --json leaves stdout to its one document.
  if (settings.json) return terminal.instruct(`${lead} ${url.href}`);
  terminal.note(`${lead} this address:`);
  terminal.print(url.href);
}
