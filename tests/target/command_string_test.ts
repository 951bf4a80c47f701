import assert from "node:assert/strict";
import { shellQuote } from "../../src/common/shell.ts";
import { joinCommand, splitCommand } from "../../src/target/command.ts";
import { fc } from "../support/fast_check.ts";

const awkward = fc.string({ unit: fc.constantFrom(..."aC: \t\n\"'\\{}$=.;*~é") });

Deno.test("quotes group words, and nothing else that a shell does happens", () => {
  for (
    const [command, ...words] of [
      ['  node  "my server.js"\t--a=\'b c\' ""', "node", "my server.js", "--a=b c", ""],
      ["echo $HOME ~ *.js a;b | `c` #d", "echo", "$HOME", "~", "*.js", "a;b", "|", "`c`", "#d"],
      [
        String.raw`node my\ server.js "{\"a\":1}" 'it'\''s'`,
        "node",
        "my server.js",
        '{"a":1}',
        "it's",
      ],
      ["node {{my script}}", "node", "{{my script}}"],
    ]
  ) assert.deepEqual(splitCommand(command), words);
});

Deno.test("Windows paths keep their backslashes", () => {
  const command = String.raw`"C:\Program Files\node.exe" \\host\share\a.js "D:\my dir\" E:\ .\ --x`;
  assert.deepEqual(splitCommand(command), [
    "C:\\Program Files\\node.exe",
    "\\\\host\\share\\a.js",
    "D:\\my dir\\",
    "E:\\",
    ".\\",
    "--x",
  ]);
});

Deno.test("an open quote is an error that does not quote the command", () => {
  const message = 'The command has a " that is never closed.';
  assert.throws(() => splitCommand('node "hunter2'), { kind: "usage", message });
});

Deno.test("any words survive being joined and split", async () => {
  await fc.assert(
    fc.property(fc.array(awkward), (words) => {
      assert.deepEqual(splitCommand(joinCommand(words)), words);
    }),
    { seed: 2, numRuns: 2000 },
  );
});

Deno.test(
  "a shell reads quoted words back unchanged",
  { ignore: Deno.build.os === "windows" },
  async () => {
    const words = await fc.sample(awkward, { seed: 3, numRuns: 300 });
    const args = ["-c", `printf '%s\\0' ${words.map(shellQuote).join(" ")}`];
    const { stdout } = new Deno.Command("sh", { args }).outputSync();
    assert.deepEqual(new TextDecoder().decode(stdout).split("\0").slice(0, -1), words);
  },
);
