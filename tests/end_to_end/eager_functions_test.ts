import assert from "node:assert/strict";
import { withEagerFunctions } from "../../.ci/eager_functions.ts";

const MODULE = `const early = later(2);
function later(n) { return n > 0 ? later(n - 1) + 1 : 0; }
async function* pieces() { yield "…"; }
class Box { size = () => 3; get twice() { return this.size() * 2; } static make() { return new Box(); } }
const shapes = { method() { return 1; }, get got() { return 2; }, plain: function () { return 3; } };
const add = (a) => (b) => a + b;
const { value } = await pieces().next();
export default [early, value, Box.make().twice, shapes.method(), shapes.got, shapes.plain(), add(1)(2), later.name];`;

Deno.test("the build puts functions in parentheses, and the module means the same", async () => {
  const eager = withEagerFunctions(MODULE);
  assert.match(eager, /const later=\(function later/);
  assert.match(eager, /add = \(\(a\) => \(\(b\) => a \+ b\)\)/);
  const valueOf = async (code) =>
    (await import(`data:text/javascript,${encodeURIComponent(code)}`)).default;
  assert.deepEqual(await valueOf(eager), [2, "…", 6, 1, 2, 3, 3, "later"]);
  assert.deepEqual(await valueOf(eager), await valueOf(MODULE));
});
