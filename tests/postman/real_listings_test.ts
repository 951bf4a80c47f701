import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { dataFiles, dataPath, noData, readData } from "../support/data.ts";
import { assertComplete } from "./parts.ts";

Deno.test(
  "every real listing gives a collection, with a folder for each tool and the parts that it needs",
  { ignore: noData },
  async () => {
    for (const file of dataFiles("servers")) {
      using dir = scratch();
      const args = ["generate", "--from-snapshot", dataPath("servers", file), "-o", "-"];
      const { code, stdout, stderr } = await cli(args, { cwd: dir.path });
      assert.equal(code, 0, `${file}: ${stderr}`);
      const collection = JSON.parse(stdout);
      assertComplete(collection, file);
      const folders = collection.item[1].item.filter((item: object) => "item" in item);
      const names = new Set(
        readData("servers", file).tools.map(({ name }: { name: string }) => `tool: ${name}`),
      );
      assert.deepEqual(folders.map(({ name }: { name: string }) => name), [...names]);
    }
  },
);
