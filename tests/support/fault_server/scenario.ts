import type { CheckId } from "../../../src/engine/model/catalog.ts";
import type { Around, EraName, Twist } from "./server.ts";

/** A twisted server, and how its suite is made. */
export interface Scenario extends Twist {
  name: string;
  /** The one era in which it makes sense. */
  era?: EraName;
  /** Options of both `generate` and `test`. */
  flags?: string[];
  /** The contract is discovered through `around` too, and not only from the correct server. */
  fromTheStart?: boolean;
}

/** A server that breaks one rule, and what a suite must say about it. */
export interface Fault extends Scenario {
  check: CheckId;
  severity: "fail" | "warning";
  /** Exactly one case reports it, and has a name like this. */
  only?: RegExp;
  /** Other checks that the same server really breaks. */
  also?: CheckId[];
  /** A tool that must not be called, besides the one that writes. */
  uncalled?: string;
}

type Details = Partial<Fault> | Around;

/** A broken MUST, or a broken promise of the server's own contract. */
export function fails(check: CheckId, name: string, ...details: Details[]): Fault {
  return { ...scenario(name, ...details), check, severity: "fail" };
}

/** A broken SHOULD, or one of the harmless slips that official SDKs make. */
export function warns(check: CheckId, name: string, ...details: Details[]): Fault {
  return { ...scenario(name, ...details), check, severity: "warning" };
}

/** A scenario from its parts, in any order. */
export function scenario(name: string, ...details: Details[]): Scenario {
  const around = details.filter((detail) => typeof detail === "function");
  return Object.assign({ name, around }, ...details.filter((it) => typeof it !== "function"));
}

/** Marks a scenario of the modern era. */
export const MODERN = { era: "modern" } as const;

/** Marks a scenario of the legacy era. */
export const LEGACY = { era: "legacy" } as const;

/** Marks a fault that exactly one case, of any name, must report. */
export const ONCE = { only: /./ };
