// Makes the built script a package that `deno publish` takes, with the notices of its libraries.
import config from "../deno.json" with { type: "json" };

const FOLDER = "dist/script";

function librariesOf(module: string): { localPath: string }[] {
  const args = ["info", "--json", module];
  const { stdout } = new Deno.Command(Deno.execPath(), { args, stderr: "inherit" }).outputSync();
  return Object.values(JSON.parse(new TextDecoder().decode(stdout)).npmPackages);
}

function noticeOf({ localPath }: { localPath: string }): string {
  const read = (name: string): string => Deno.readTextFileSync(`${localPath}/${name}`).trim();
  const { name, version, license, author } = JSON.parse(read("package.json"));
  const file = [...Deno.readDirSync(localPath)].find((it) => /^LICEN[CS]E/i.test(it.name));
  const text = file
    ? read(file.name)
    : `By ${author.name ?? author}, under the ${license} license.`;
  return `## ${name} ${version}\n\n${text}\n`;
}

const notices = [
  "# Third-party notices\n",
  "mcp2postman uses the libraries below. A binary also holds the runtime of Deno, under the MIT license.\n",
  ...librariesOf("main.ts").map(noticeOf),
];
Deno.writeTextFileSync(`${FOLDER}/NOTICES.md`, notices.join("\n"));

for (const name of ["README.md", "LICENSE.md", "CHANGELOG.md"]) {
  Deno.copyFileSync(name, `${FOLDER}/${name}`);
}
const { name, version, license, exports, lock } = config;
// Deno leaves out what git ignores, unless it is named.
const publish = { include: [...Deno.readDirSync(FOLDER)].map((it) => it.name) };
Deno.writeTextFileSync(
  `${FOLDER}/deno.json`,
  JSON.stringify({ name, version, license, exports, lock, publish }, null, 2),
);
