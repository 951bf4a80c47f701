import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { projectPath } from "../support/cli.ts";

const MANUAL = [...Deno.readDirSync(projectPath("docs"))].map(({ name }) => `docs/${name}`)
  .filter((page) => page.endsWith(".md"));

const proseOf = (page) => Deno.readTextFileSync(projectPath(page)).replace(/^```[^]*?^```/gm, "");

/** The anchors that GitHub makes of a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
  );

/** A page's links within the repository. */
const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => (
    { file: path ? posix.join(page, "..", path) : page, anchor }
  ));

Deno.test("every link leads to a file, and every anchor to a heading", () => {
  const broken = ["README.md", "CHANGELOG.md", ...MANUAL].flatMap((page) =>
    linksOf(page)
      .filter(({ file, anchor }) =>
        !existsSync(projectPath(file)) || anchor && !anchorsOf(file).includes(anchor)
      )
      .map(({ file, anchor = "" }) => `${page}: ${file}#${anchor}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("the README links to every page of the manual", () => {
  const linked = linksOf("README.md").map(({ file }) => file);
  assert.deepEqual(MANUAL.filter((page) => !linked.includes(page)), []);
});
