import type { VersionExpectation } from "../engine/model/expectation.ts";
import { eraOf, legacyEra, modernEra } from "../protocol/era.ts";
import { LISTINGS } from "../protocol/listings.ts";
import { logLevelCase } from "./capability_cases.ts";
import { folder, type Planner, REFUSED } from "./planner.ts";
import type { Case, Folder } from "../engine/model/case.ts";

/** A revision that never existed. */
export const UNKNOWN_VERSION = "1999-01-01";

/** The folder "00 Lifecycle". */
export function lifecycleFolder(planner: Planner): Folder | undefined {
  const { era, snapshot, options: { drift } } = planner;
  const empty = Object.values(LISTINGS).every(({ name }) => snapshot[name].length === 0);
  const opening = planner.case(
    era.openingMethod,
    era.opening(planner.nextId()),
    {
      kind: "opening",
      capabilities: snapshot.capabilities,
      drift,
      absentFields: planner.options.absentFields?.capabilities,
      empty: empty || undefined,
    },
    { session: "opens" },
  );
  return folder({ name: "00 Lifecycle" }, [
    opening,
    ...era.openedNotification
      ? [
        planner.case(
          "notifications/initialized",
          era.openedNotification,
          { kind: "rule", check: "lifecycle.notification" },
          { session: "completes" },
        ),
        planner.case("ping", planner.request("ping"), { kind: "rule", check: "lifecycle.ping" }),
      ]
      : [],
    logLevelCase(planner),
  ]);
}

/** The folder "91 Protocol versions". Each version is offered in the way of its own era. */
export function versionsFolder(planner: Planner): Folder | undefined {
  const { era, options, snapshot } = planner;
  if (!options.protocolTests || options.protocolVersions.length === 0) return undefined;
  const spoken = [era.version, ...snapshot.supported_versions ?? []];
  // Off HTTP, a legacy server may rightly exit or stay silent at anything before `initialize`.
  const askable = options.protocolVersions.filter((version) =>
    options.reach === "http" || era.name === "modern" || eraOf(version).name === "legacy"
  );
  return folder({ name: "91 Protocol versions" }, [
    ...askable.map((version) =>
      offer(version, spoken.includes(version) ? "yes" : "maybe", planner)
    ),
    // The official SDK checks the version only until a stdio process has served its first request,
    // and the bridge shares one process.
    !(era.name === "modern" && options.reach === "bridge") &&
    offer(UNKNOWN_VERSION, "never", planner),
  ]);
}

function offer(version: string, spoken: VersionExpectation["spoken"], planner: Planner): Case {
  const modern = (spoken === "never" ? planner.era : eraOf(version)).name === "modern";
  const era = modern ? modernEra(version) : legacyEra(version);
  const body = era.opening(planner.nextId());
  const what = spoken === "never" ? `unknown version ${version}${modern ? REFUSED : ""}` : version;
  const anyStatus = planner.options.reach !== "http" || undefined;
  // Asking again in the version of a modern suite disturbs nothing.
  const needsOwn = !modern || version !== planner.era.version;
  return planner.case(
    `${era.openingMethod} with ${what}`,
    body,
    { kind: "version", version, spoken, anyStatus },
    needsOwn ? { session: "own", headers: era.headers(body) } : {},
  );
}

/** The folder "99 Teardown". Only a legacy server behind HTTP has a session to end. */
export function teardownFolder(planner: Planner): Folder | undefined {
  const { era, options } = planner;
  if (!options.teardown) return undefined;
  if (options.reach === "channel") {
    const isProcess = options.protocolTests && planner.snapshot.source.stdio !== undefined;
    return folder({ name: "99 Teardown" }, [
      isProcess &&
      planner.case("exit when the input closes", planner.request(era.idleMethod), { kind: "exit" }),
    ]);
  }
  if (!era.hasSessions) return undefined;
  return folder({ name: "99 Teardown" }, [
    planner.case(
      "terminate session (DELETE)",
      "",
      { kind: "rule", check: "session.delete" },
      { session: "ends" },
    ),
    options.protocolTests && options.reach === "http" && planner.case(
      `session used after DELETE${REFUSED}`,
      planner.request("ping"),
      { kind: "rule", check: "session.ended" },
      { session: "ended" },
    ),
  ]);
}
