import assert from "node:assert/strict";
import { casesIn } from "../../../src/engine/model/case.ts";
import { dataFiles, noData, readData } from "../../support/data.ts";
import { contractWith, plan } from "../planning.ts";

Deno.test("on real listings, most keys have a source, and only readers give or get one", {
  ignore: noData,
}, () => {
  const keyed = { all: 0, sourced: 0 };
  for (const file of dataFiles("servers")) {
    const suite = plan(contractWith(readData("servers", file)), {
      realData: true,
      allowWrites: true,
    });
    const cases = casesIn(suite.folders);
    const readers = new Set(
      cases.flatMap(({ delivery: { tool } }) => tool?.permit === "read-only" ? tool.name : []),
    );
    for (const { name, delivery, expect } of cases) {
      const recipe = delivery.bind?.find(({ from }) => from.kind === "listed")?.from;
      if (expect.control && expect.keys && delivery.tool?.permit === "read-only") {
        keyed.all++;
        if (recipe) keyed.sourced++;
      }
      if (!recipe) continue;
      assert.equal(delivery.tool?.permit ?? "read-only", "read-only", name);
      for (const lookup of recipe.lookups) {
        assert.ok(!lookup.args || readers.has(lookup.name), name);
      }
      assert.ok(JSON.stringify(recipe).length < 6_000, name);
    }
  }
  assert.ok(keyed.sourced > 0.85 * keyed.all, JSON.stringify(keyed));
});
