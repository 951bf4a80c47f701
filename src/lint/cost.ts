import type { JsonObject } from "../common/json.ts";
import type { Snapshot } from "../protocol/snapshot.ts";

const BYTES_PER_TOKEN = 4;
const HEAVIEST = 5;

/** How a cost is estimated, for whoever reads one. */
const COST_METHOD =
  "the instructions and each tool's name, description and input schema as compact JSON, " +
  `at ${BYTES_PER_TOKEN} bytes a token`;

/** The tokens that a server takes in a model's context before any call. */
export type Cost = {
  tokens: number;
  method: string;
  heaviest: { tool: string; tokens: number }[];
};

/** How a cost changed. `tools` has the greatest changes. */
export type CostChange = {
  before: number;
  after: number;
  method: string;
  tools: { tool: string; change: number }[];
};

const encoder = new TextEncoder();

function tokensIn(text: string): number {
  return Math.ceil(encoder.encode(text).length / BYTES_PER_TOKEN);
}

function toolTokens({ name, description, inputSchema }: JsonObject): number {
  return tokensIn(JSON.stringify({ name, description, inputSchema }));
}

function measure({ tools, instructions }: Snapshot): { total: number; each: Map<string, number> } {
  const each = new Map(tools.map((tool) => [tool.name, toolTokens(tool)]));
  return { each, total: each.values().reduce((sum, it) => sum + it, tokensIn(instructions ?? "")) };
}

/** The estimated cost of a server, and of its heaviest tools. */
export function costOf(snapshot: Snapshot): Cost {
  const { total, each } = measure(snapshot);
  const heaviest = [...each].sort(([, one], [, other]) => other - one).slice(0, HEAVIEST)
    .map(([tool, tokens]) => ({ tool, tokens }));
  return { tokens: total, method: COST_METHOD, heaviest };
}

/** How the estimated cost differs between two contracts. */
export function costChange(old: Snapshot, now: Snapshot): CostChange {
  const [before, after] = [measure(old), measure(now)];
  const tools = [...new Set([...before.each.keys(), ...after.each.keys()])]
    .map((tool) => ({ tool, change: (after.each.get(tool) ?? 0) - (before.each.get(tool) ?? 0) }))
    .filter(({ change }) => change !== 0)
    .sort((one, other) => Math.abs(other.change) - Math.abs(one.change)).slice(0, HEAVIEST);
  return { before: before.total, after: after.total, method: COST_METHOD, tools };
}

/** "12,345". `toLocaleString` would load its locale data, which takes longer than a lint. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

/** A change of cost as a sentence, or nothing when there is none. `quote` shows a tool's name. */
export function costChangeText(
  { before, after, tools }: CostChange,
  quote: (name: string) => string,
): string | undefined {
  if (before === after) return undefined;
  const signed = (change: number): string => `${change > 0 ? "+" : ""}${grouped(change)}`;
  const most = tools.map(({ tool, change }) => `${quote(tool)} ${signed(change)}`).join(", ");
  return `Context cost: about ${grouped(before)} tokens, now ${grouped(after)} ` +
    `(${signed(after - before)}${most && `; ${most}`}).`;
}
