import { signOut } from "../../auth/stored_login.ts";
import { oneLine } from "../../common/text.ts";
import { authContext } from "../../project/server/connection.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";

/** Removes what is stored about a server, and has its token revoked where that is possible. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal } = invocation;
  const context = await authContext(invocation);
  const { removed, revoked, trouble } = await signOut(context);
  if (trouble) terminal.warn(`The token is removed here, but was not revoked. ${trouble}`);
  const url = oneLine(context.target.shownUrl);
  if (settings.json) terminal.printJson({ removed, revoked });
  else terminal.print(removed ? `Signed out of ${url}.` : `Nothing is stored for ${url}.`);
  return EXIT.ok;
}
