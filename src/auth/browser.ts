import { optionalVariable } from "../system/environment.ts";

/** The program that opens a URL, with its first arguments. None of them is a shell. */
const OPENERS: Record<string, [string, ...string[]]> = {
  darwin: ["open"],
  windows: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Starts the user's browser on a web page. False when that cannot be done. */
export function openBrowser(url: URL): boolean {
  if (url.protocol !== "https:" && url.protocol !== "http:") return false;
  const chosen = optionalVariable("BROWSER");
  const [program, ...args] = chosen ? [chosen] : OPENERS[Deno.build.os] ?? ["xdg-open"];
  try {
    new Deno.Command(program, {
      args: [...args, url.href],
      // The browser has no business with the client's credentials.
      env: { MCP2POSTMAN_CLIENT_SECRET: "", MCP2POSTMAN_CLIENT_KEY: "" },
      stdin: "null",
      stdout: "null",
      stderr: "null",
      detached: true,
    }).spawn().unref();
    return true;
  } catch {
    return false;
  }
}
