import assert from "node:assert/strict";
import { judgeMediaType } from "../../../src/engine/checks/media.ts";

Deno.test("a few bytes are mislabelled only when they are another type's", () => {
  const actualOf = (data) => judgeMediaType({ type: "image", mimeType: "image/png", data })?.actual;
  assert.equal(actualOf(btoa("\xff\xd8\xff\xe0")), "image/jpeg");
  assert.equal(actualOf(btoa("<!doctype html>")), "bytes of another kind");
  for (const data of [btoa("\x89PNG"), btoa("hi"), "", "no base64!"]) {
    assert.equal(actualOf(data), undefined);
  }
});
