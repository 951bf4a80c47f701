import assert from "node:assert/strict";
import { httpHandler } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import { cli, scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { serve } from "../support/servers.ts";

const TEXTS = [
  "__proto__",
  "{{header_x_key}}",
  "{{{header_x_key}}}",
  `'");pm.test("injected",()=>{});//\u2028\`\${1}\\`,
  "<img src=x onerror=alert(1)>![i](https://example.com/i)",
  "\x1b[31m\u202e$& $1 ../x",
];

/** A correct server that has one of the texts in every field that it controls. */
function hostileCatalog(received: unknown[]) {
  const objectOf = (key: string, value: unknown) => Object.fromEntries([[key, value]]);
  const schemaOf = (text: string) => ({
    type: "object",
    properties: objectOf(text, { type: "string", const: text, description: text }),
    required: [text],
  });
  return {
    info: { name: TEXTS.join(), version: TEXTS.join() },
    instructions: TEXTS.join(),
    tools: TEXTS.map((text) => ({
      definition: {
        name: text,
        title: text,
        description: text,
        annotations: { readOnlyHint: true },
        inputSchema: schemaOf(text),
        outputSchema: schemaOf(text),
      },
      call(args: object) {
        received.push(args);
        const structuredContent = objectOf(text, text);
        const isError = JSON.stringify(args) !== JSON.stringify(structuredContent);
        return { content: [{ type: "text", text }], structuredContent, isError };
      },
    })),
    resources: TEXTS.map((text) => ({
      definition: { uri: `demo://${text}`, name: text, description: text },
      contents: { text },
    })),
    templates: [],
    prompts: TEXTS.map((text) => ({
      definition: { name: text, description: text, arguments: [{ name: text, required: true }] },
      completions: objectOf(text, [text]),
      text: () => text,
    })),
  };
}

for (const [era, ...options] of [["modern"], ["legacy", "--body-variables"]] as const) {
  Deno.test(`hostile text from a ${era} server stays text in the collection`, async () => {
    using dir = scratch();
    const received: unknown[] = [];
    const handler = httpHandler(hostileCatalog(received) as never, ERAS.get(era)!);
    const sent: string[] = [];
    await using server = serve(async (request) => {
      sent.push(await request.clone().text(), request.headers.get("mcp-name") ?? "");
      return handler(request);
    });
    const allowed = TEXTS.map((text) => `--allow-tool=${text}`);
    const args = [...server.target, "-H", "X-Key: s3cret-value", ...allowed, ...options];
    const { code, stderr } = await cli(["generate", ...args, "-o", "c.json"], { cwd: dir.path });
    assert.equal(code, 0, stderr);

    const run = await runNewman(dir.file("c.json"), {
      environment: dir.file("c.postman_environment.json"),
      variables: { header_x_key: "s3cret-value" },
    });
    const assertions = run.requests.flatMap((request) => request.assertions);
    assert.deepEqual([run.scriptErrors, assertions.filter(({ status }) => status === "failed")], [
      [],
      [],
    ]);
    assert.ok(assertions.every(({ name }) => name !== "injected"));
    for (const text of TEXTS) {
      assert.ok(received.some((args) => Object.entries(args!).join() === `${text},${text}`), text);
    }
    assert.ok(sent.every((text) => !text.includes("s3cret")));

    const shown = [
      stderr,
      ...run.requests.map(({ name }) => name),
      ...assertions.map(({ name }) => name),
    ];
    assert.ok(shown.every((text) => !text.includes("\x1b") && !text.includes("\u202e")));
    JSON.parse(dir.read("c.json"), (key, value) => {
      if (key === "description") assert.doesNotMatch(value, /<img|!\[|\{\{/);
      return value;
    });
  });
}
