import assert from "node:assert/strict";
import { splitUrl } from "../../src/target/url.ts";
import { fc } from "../support/fast_check.ts";

Deno.test("each query value becomes a variable with a name of its own", () => {
  const url = "https://example.com/mcp?API-Key=a%20b&api_key=c=d&empty=&sse&9f8e7d6c";
  assert.deepEqual(splitUrl(`${url}#top`), {
    url,
    shownUrl: "https://example.com/mcp?API-Key={{query_api_key}}&api_key={{query_api_key_2}}" +
      "&empty=&sse&{{query_value}}",
    urlSecrets: { query_api_key: "a%20b", query_api_key_2: "c=d", query_value: "9f8e7d6c" },
  });
});

Deno.test("credentials leave the URL and become a Basic header", () => {
  assert.deepEqual(splitUrl("https://zo%C3%AB:p@ss%3A@example.com/a@b"), {
    url: "https://example.com/a@b",
    shownUrl: "https://example.com/a@b",
    urlSecrets: {},
    authorization: "Basic em/DqzpwQHNzOg==",
  });
});

Deno.test("placeholders that are already in a URL stay, and keep their names", () => {
  const { shownUrl, urlSecrets } = splitUrl("{{host}}/mcp?a={{query_key}}&key=1");
  assert.equal(shownUrl, "{{host}}/mcp?a={{query_key}}&key={{query_key_2}}");
  assert.deepEqual(urlSecrets, { query_key_2: "1" });
});

Deno.test("a URL that is one variable is shown as one placeholder", () => {
  const split = splitUrl([{ text: "https://u:p@example.com/mcp?key=1", variable: "MCP_URL" }]);
  assert.equal(split.shownUrl, "{{url_mcp_url}}");
  assert.deepEqual(split.urlSecrets, { url_mcp_url: "https://example.com/mcp?key=1" });
});

Deno.test("putting the secrets back gives the URL, and no variable's text is shown", async () => {
  const textOf = (letters) => fc.string({ unit: fc.constantFrom(...`${letters}/?&=@:#%`) });
  const part = fc.oneof(
    fc.record({ text: textOf("ab") }),
    fc.record({ text: textOf("XYZ"), variable: fc.constantFrom("a", "A", "b-c") }),
  );
  await fc.assert(
    fc.property(fc.array(part), (parts) => {
      const { url, shownUrl, urlSecrets } = splitUrl([{ text: "http://h" }, ...parts]);
      assert.equal(shownUrl.replace(/\{\{(\w+)\}\}/g, (_, name) => urlSecrets[name]), url);
      assert.doesNotMatch(shownUrl, /[XYZ]/);
    }),
    { seed: 4, numRuns: 2000 },
  );
});

Deno.test("a key in the path becomes a variable, and a name stays", () => {
  const shown = (segment) => splitUrl(`https://example.com/s/${segment}/mcp`).shownUrl;
  for (
    const key of [
      "fc-9b1d4e0a7c3f48e2a6d5b8c1f0e97a32",
      "3f2b8c1e-7d4a-4b6f-9e21-0a5c8d7f6b34",
      "ZjNkOGExYzItN2I0ZS00ZDlh%3D%3D",
      "x7Q_k2LmP-9vRtYb4WcN",
    ]
  ) assert.equal(shown(key), "https://example.com/s/{{path_2}}/mcp");
  for (
    const name of [
      "ProductCatalogServiceV2",
      "my-server-v2-prod-eu1",
      "us-central1-b2b-v2",
      "gpt4o-mini-e2e-test",
      "customerrelationship",
      "2025-11-25",
      "a1b2c3",
    ]
  ) assert.equal(shown(name), `https://example.com/s/${name}/mcp`);
});
