/** Runs a suite both ways, as a user would, and reads the two results into one form. */
import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { type Assertion, type NewmanOptions, runNewman } from "../support/newman.ts";

const GRAVEST_FIRST = ["fail", "warning", "skipped", "pass"] as const;

/** The outcome of a check or of a case. */
export type Verdict = typeof GRAVEST_FIRST[number];

/** What one check said about one case. */
export interface Said {
  case: string;
  check: string;
  verdict: Verdict;
  text: string;
}

/** What a run said, case by case. */
export interface Outcome {
  cases: { name: string; verdict: Verdict }[];
  findings: Said[];
  /** The failures and warnings. */
  problems: Said[];
  green: boolean;
}

/** A request or a folder of a collection. */
export interface Item {
  name: string;
  item?: Item[];
  event?: { listen: string; script: { exec: string[] } }[];
}

/** The files that `generate` writes, and what it said. */
export async function generate(args: string[], run = cli) {
  using folder = scratch();
  const { code, stderr } = await run([
    "generate",
    ...["--output", folder.file("c.postman_collection.json")],
    ...["--snapshot-out", folder.file("snapshot.json")],
    ...args,
  ]);
  assert.equal(code, 0, stderr);
  return {
    collection: folder.json("c.postman_collection.json") as Item,
    environment: folder.json("c.postman_environment.json") as object,
    snapshot: folder.read("snapshot.json"),
    stderr,
  };
}

/** What {@link generate} gives. */
export type Generated = Awaited<ReturnType<typeof generate>>;

/** Runs the collection under newman. No script may throw, and every request must be judged. */
export async function underNewman(
  { collection, environment }: Pick<Generated, "collection" | "environment">,
  options: NewmanOptions = {},
): Promise<Outcome> {
  const run = await runNewman(collection, { environment, ...options });
  assert.deepEqual([...run.scriptErrors, ...run.requestErrors], []);
  const judged = run.requests.map(({ name, assertions }) => {
    const findings = assertions.map((assertion) => said(name, assertion));
    const verdict = GRAVEST_FIRST.find((it) => findings.some(({ verdict }) => verdict === it));
    assert.ok(verdict, `${name} has no assertion`);
    return { name, verdict, findings };
  });
  return outcome(judged, run.green);
}

/** Runs `test` with these arguments. */
export async function directly(args: string[], run = cli): Promise<Outcome> {
  const { code, stdout, stderr } = await run(["test", "--json", ...args]);
  type Reported = { check: string; verdict: Verdict; message?: string };
  const cases: { name: string; verdict: Verdict; findings: Reported[] }[] | undefined =
    JSON.parse(stdout || "{}").cases;
  assert.ok(cases, `test gave no report (exit ${code}): ${stdout}${stderr}`);
  const judged = cases.map(({ name, verdict, findings }) => ({
    name,
    verdict,
    findings: findings.map(({ check, verdict, message = "" }) => ({
      case: name,
      check,
      verdict,
      text: message,
    })),
  }));
  return outcome(judged, code === 0);
}

/** Findings as lines, for comparing and for messages. */
export function lines(findings: Said[]): string[] {
  return findings.map((it) => `${it.verdict} ${it.check} in "${it.case}": ${it.text}`);
}

/** Asserts that a run has no failure and no warning, and that it did test something. */
export function assertClean({ cases, problems, green }: Outcome, leastPassed: number): void {
  assert.deepEqual(lines(problems), []);
  assert.ok(green);
  const passed = cases.filter(({ verdict }) => verdict === "pass").length;
  assert.ok(passed >= leastPassed, `only ${passed} of ${cases.length} cases passed`);
}

/** The cases of a direct run, less those of the protocol that need an open stream. */
export function alsoInCollection({ cases }: Outcome): Outcome["cases"] {
  const directOnly = ["GET stream", "subscriptions/listen", "cancelled call", "resource metadata"];
  return cases.filter(({ name }) => !directOnly.includes(name));
}

/** Every request under an item, with the names of its folders. */
export function requestsIn(folder: Item, path: string[] = []): { item: Item; path: string[] }[] {
  return (folder.item ?? []).flatMap((item) =>
    item.item ? requestsIn(item, [...path, item.name]) : { item, path }
  );
}

function said(name: string, assertion: Assertion): Said {
  const check = assertion.name.match(/ \[([\w.-]+)\]$/)?.[1];
  assert.ok(check, `the assertion "${assertion.name}" names no check`);
  const aside = assertion.name.match(/^(warning|skipped): /)?.[1] as Verdict | undefined;
  const verdict = ({ passed: "pass", failed: "fail", skipped: aside } as const)[assertion.status];
  assert.ok(verdict, `the skipped assertion "${assertion.name}" does not say what it is`);
  return { case: name, check, verdict, text: assertion.message ?? assertion.name };
}

function outcome(judged: (Outcome["cases"][0] & { findings: Said[] })[], green: boolean): Outcome {
  const findings = judged.flatMap((it) => it.findings);
  return {
    cases: judged.map(({ name, verdict }) => ({ name, verdict })),
    findings,
    problems: findings.filter(({ verdict }) => verdict === "fail" || verdict === "warning"),
    green,
  };
}
