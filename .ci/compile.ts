// Builds the standalone binaries into dist/: for the targets given as arguments, or for all.

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
  "aarch64-pc-windows-msvc",
];

// No FFI and no system information. A run gives up the network or programs once it knows its target.
const PERMISSIONS = ["read", "write", "net", "run", "env"].map((name) => `--allow-${name}`);

for (const target of Deno.args.length > 0 ? Deno.args : TARGETS) {
  const output = `dist/mcp2postman-${target}`;
  const flags = ["--no-prompt", "--exclude-unused-npm", "--target", target, "--output", output];
  const args = ["compile", ...PERMISSIONS, ...flags, "dist/script/main.ts"];
  const { code } = await new Deno.Command(Deno.execPath(), { args }).spawn().status;
  if (code !== 0) Deno.exit(code);
}
