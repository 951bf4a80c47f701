import assert from "node:assert/strict";
import { readText, writeFiles } from "../../src/system/files.ts";
import { projectPath, scratch } from "../support/cli.ts";

const posix = { ignore: Deno.build.os === "windows" };
const names = (path: string) => [...Deno.readDirSync(path)].map(({ name }) => name).sort();

Deno.test("a file that is not UTF-8, or is past the limit, is refused by name", () => {
  using dir = scratch();
  const utf16 = dir.write("a.json", new Uint8Array([0xff, 0xfe, 0x7b, 0]));
  assert.throws(() => readText(utf16, "snapshot"), /The snapshot .*a\.json is not UTF-8/);
  const large = dir.write("b.json", "");
  Deno.truncateSync(large, 65 << 20);
  assert.throws(() => readText(large, "snapshot"), /limit of 64 MiB/);
  assert.equal(readText(dir.write("c.json", "\ufeffé"), "snapshot"), "é");
});

Deno.test("when the disk fills up, no file changes and nothing is left behind", {
  ignore: Deno.build.os !== "linux",
}, () => {
  using dir = scratch();
  const files = [{ path: dir.write("a", "old"), content: "new" }, {
    path: "/dev/full",
    content: "x",
  }];
  assert.throws(() => writeFiles(files), /Cannot write \/dev\/full: No space left/);
  assert.deepEqual([dir.read("a"), names(dir.path)], ["old", ["a"]]);
});

Deno.test("a process killed while it writes leaves the old file whole", posix, async () => {
  using dir = scratch();
  const script = `
    import { writeFiles } from ${JSON.stringify(projectPath("src/system/files.ts"))};
    function* content() { yield "half"; Deno.kill(Deno.pid, "SIGKILL"); }
    writeFiles([{ path: ${JSON.stringify(dir.write("a", "old"))}, content: content() }]);`;
  const args = ["run", "-A", dir.write("kill.ts", script)];
  const { signal } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.deepEqual([signal, dir.read("a")], ["SIGKILL", "old"]);
});

Deno.test("a file keeps its permissions and its link, and a new folder is made", posix, () => {
  using dir = scratch();
  Deno.chmodSync(dir.write("real", "old"), 0o600);
  Deno.symlinkSync(dir.file("real"), dir.file("link"));
  writeFiles([{ path: dir.file("link"), content: "new" }, {
    path: dir.file("x/y"),
    content: ["a", "b"],
  }]);
  assert.deepEqual([dir.read("real"), dir.read("x/y")], ["new", "ab"]);
  assert.equal(Deno.statSync(dir.file("real")).mode! & 0o777, 0o600);
});
