// The floor of `test`, as `bare_loop.js URL FILE`: sends recorded requests four at a time.
const [url, file] = Deno.args;
const requests = JSON.parse(Deno.readTextFileSync(file)).values();
await Promise.all(Array.from({ length: 4 }, async () => {
  for (const request of requests) {
    const response = await fetch(url, request);
    // A subscription stays open, so only a whole answer is read.
    const isStream = response.headers.get("content-type") === "text/event-stream";
    await (isStream ? response.body.cancel() : response.text());
  }
}));
