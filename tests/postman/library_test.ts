import assert from "node:assert/strict";
import { libraryFor } from "../../src/postman/library.ts";
import { cli, scratch } from "../support/cli.ts";
import { CONTRACT } from "../support/fault_server/contract.ts";
import { runNewman } from "../support/newman.ts";
import { demoHttp } from "../support/servers.ts";
import { generateFrom, requestsOf, SHOP } from "./contracts.ts";
import { assertComplete, KINDS, kindsIn, scriptOf } from "./parts.ts";

Deno.test("each kind of part loads alone, after the chunks that it needs", () => {
  for (const kind of KINDS) {
    const lines = libraryFor([{ name: "", body: "", expect: { kind }, delivery: {} }]);
    assert.ok(kindsIn(lines).includes(kind), kind);
    assert.doesNotMatch(lines, /\{\{|\P{ASCII}/u);
    const loaded = {};
    for (const [name, code] of new Function(`return [${lines}]`)()) {
      const need = (other) => loaded[other] ?? assert.fail(`${kind}: ${name} lacks ${other}`);
      new Function("exports", "require", "library", code)(loaded[name] = {}, need, {});
    }
  }
});

Deno.test("a collection holds the parts that its requests name, and no scenario's", async () => {
  for (const version of ["2025-11-25", "2026-07-28"]) {
    using dir = scratch();
    await generateFrom(dir, { ...SHOP, ...CONTRACT, protocol_version: version }, "--allow-writes");
    assertComplete(dir.json("c.json"), version);
    const held = kindsIn(scriptOf(dir.json("c.json")));
    assert.deepEqual(held.filter((kind) => /^(step|exit)$/.test(kind)), []);
  }
});

Deno.test("a request copied from another collection runs once this one is generated again", async () => {
  using dir = scratch();
  await using server = demoHttp("modern");
  const generate = (...args) => cli(["generate", ...server.target, ...args], { cwd: dir.path });
  await generate("-o", "whole.json");
  const copy = [...requestsOf(dir.json("whole.json")).values()]
    .find(({ event }) => event[0].script.exec[0].includes('"kind":"rule"'));
  const narrow = ["-o", "c.json", "--no-protocol-tests"];
  await generate(...narrow);
  const collection = dir.json("c.json");
  collection.item.push({ ...copy, name: "mine" });
  dir.write("c.json", collection);
  const outcome = async () => {
    const { requests: [mine] } = await runNewman(dir.file("c.json"), { folder: "mine" });
    return mine.assertions.map(({ status, message }) => message ?? status).join();
  };
  assert.match(await outcome(), /lacks the part "rule"; generate it again/);
  await generate(...narrow);
  assert.match(await outcome(), /^passed(,passed)*$/);
});
