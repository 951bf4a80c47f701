import type { Json } from "./json.ts";

/** Both validators compare every pair of items, so `uniqueItems` is not checked past this. */
export const LONGEST_UNIQUE_LIST = 2_000;

const BASE_STEPS = 10_000;
const STEPS_PER_MEMBER = 50;

let taken = 0;

/** Records work on a schema. A step is about a microsecond's worth. */
export function takeSteps(count: number): void {
  taken += count;
}

/** The work done so far. Unlike a clock, it gives the same limits on every machine and run. */
export function stepsTaken(): number {
  return taken;
}

/**
 * How many references a validator may follow for one value. Only references can make its work grow
 * faster than the schema and the value. Runs in Postman's sandbox too.
 */
export class Allowance {
  private left = BASE_STEPS;
  private isSized = false;

  constructor(private readonly value: Json) {}

  /** Counts one reference, and throws when there are none left. */
  spend(): void {
    takeSteps(1);
    if (--this.left >= 0) return;
    if (this.isSized) throw new Error("its references take too many steps to follow");
    this.isSized = true;
    this.left = STEPS_PER_MEMBER * countMembers(this.value);
  }
}

function countMembers(value: Json | undefined): number {
  if (typeof value !== "object" || value === null) return 1;
  return Object.values(value).reduce<number>((sum, member) => sum + countMembers(member), 1);
}
