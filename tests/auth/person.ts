import { type CliOptions, spawnCli } from "../support/cli.ts";

/** What a browser does at a sign-in that needs no typing: it follows the redirects. */
export function browse(url: string) {
  return browseWith(undefined, url);
}

/** The same in a browser with TLS settings of its own. */
export async function browseWith(client: Deno.HttpClient | undefined, url: string) {
  const response = await fetch(url, { client });
  const { status, headers } = response;
  return { status, type: headers.get("content-type"), text: await response.text() };
}

/** Runs `login --no-browser`, and hands the URL that it prints to `visit`. */
export async function login<Page = Awaited<ReturnType<typeof browse>>>(
  args: string[],
  options: CliOptions,
  visit = browse as (url: string, child: Deno.ChildProcess) => Promise<Page>,
) {
  const child = spawnCli(["login", "--no-browser", ...args], options);
  await child.stdin.close();
  const stderr = new Response(child.stderr).text();
  let stdout = "";
  let page: Promise<Page> | undefined;
  for await (const chunk of child.stdout.pipeThrough(new TextDecoderStream())) {
    const url = /^(http\S+)\n/.exec(stdout += chunk)?.[1];
    if (url) await (page ??= visit(url, child));
  }
  return { code: (await child.status).code, stdout, stderr: await stderr, page: await page };
}
