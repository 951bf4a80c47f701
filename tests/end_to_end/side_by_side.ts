/** newman mostly waits, so this many runs keep a core busy. */
const WIDTH = 6;

/** A step of a test. */
export type Step = [name: string, run: () => Promise<void>];

/** Runs named steps several at a time. Words after `--` on the command line choose among them. */
export async function sideBySide(
  context: Deno.TestContext,
  steps: Step[],
): Promise<void> {
  const queue = steps.filter(([name]) => Deno.args.every((word) => name.includes(word))).values();
  const unsanitized = { sanitizeOps: false, sanitizeResources: false, sanitizeExit: false };
  await Promise.all(Array.from({ length: WIDTH }, async () => {
    for (const [name, fn] of queue) await context.step({ name, fn, ...unsanitized });
  }));
}
