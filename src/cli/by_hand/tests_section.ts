import { oneLine } from "../../common/text.ts";
import type { TestResult } from "../../scripts/runner.ts";
import type { Terminal } from "../terminal.ts";

const MARKS = {
  passed: ["green", "✓"],
  failed: ["red", "✗"],
  skipped: ["yellow", "-"],
} as const;

/** Prints the results of a saved request's scripts, when there are any. */
export function showTests(terminal: Terminal, tests: readonly TestResult[]): void {
  if (tests.length === 0) return;
  if (terminal.hasPrinted) terminal.print();
  terminal.print(terminal.paint("bold", "Tests"));
  for (const { name, status, error } of tests) {
    const [style, mark] = MARKS[status];
    terminal.print(`  ${terminal.paint(style, mark)} ${oneLine(name)}`);
    if (error) terminal.print(`    ${oneLine(error)}`);
  }
  const counts = Object.keys(MARKS).flatMap((status) => {
    const count = tests.filter((test) => test.status === status).length;
    return count > 0 ? `${count} ${status}` : [];
  });
  terminal.print(`  ${counts.join(", ")}`);
}
