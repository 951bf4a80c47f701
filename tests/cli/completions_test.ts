import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { hasProgram } from "./programs.ts";

/** Shell code that prints what is offered for a line, once the script has been read. */
const ASK = {
  bash: (words: string[]) =>
    `COMP_WORDS=('${words.join("' '")}'); COMP_CWORD=${words.length - 1}
     _mcp2postman; printf '%s\\n' "\${COMPREPLY[@]}"`,
  // zsh completes only inside its line editor, so the functions that it would call print instead.
  zsh: (words: string[]) =>
    `words=('${words.join("' '")}'); CURRENT=${words.length}; PREFIX=$words[-1]
     compset() { false }; _files() { print -l $PREFIX* }
     compadd() { shift; print -l -- \${(M)@:#$PREFIX*} }; _describe() { compadd -- \${\${(P)2}%%:*} }
     _mcp2postman`,
  fish: (words: string[]) => `complete -C '${words.join(" ")}'`,
};

const EXPECTED = {
  "to": ["tools"],
  "--json resources ": ["list", "read", "templates"],
  "tools call --ar": ["--arg", "--args"],
  "test --server tools --ca": ["--ca-file", "--case"],
  "generate --drift ": ["all", "breaking", "schema"],
  "generate --values va": ["values.json"],
  "diff va": ["values.json"],
  "completions ": ["bash", "fish", "zsh"],
};

for (const [shell, ask] of Object.entries(ASK)) {
  const ignore = !hasProgram(shell);
  Deno.test(`${shell} completes commands, options, choices and files`, { ignore }, async () => {
    using folder = scratch();
    folder.write("values.json", {});
    const script = (await cli(["completions", shell])).stdout;
    const start = shell === "zsh" ? "compdef() {}" : "";
    for (const [line, expected] of Object.entries(EXPECTED)) {
      const code = [start, script, ask(["mcp2postman", ...line.split(" ")])].join("\n");
      const { stdout, stderr } = await new Deno.Command(shell, {
        args: ["-c", code],
        cwd: folder.path,
      }).output();
      const offered = new TextDecoder().decode(stdout).match(/^\S+/gm);
      assert.deepEqual([offered?.sort(), new TextDecoder().decode(stderr)], [expected, ""], line);
    }
  });
}
