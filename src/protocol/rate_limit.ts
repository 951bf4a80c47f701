import type { Exchange } from "./exchange.ts";

const MOST_RETRIES = 5;
const LONGEST_WAIT_MS = 60_000;

/** How long to wait before sending again what was answered 429. Undefined means: do not. */
export function retryDelayMs({ http }: Exchange, retriesSoFar: number): number | undefined {
  if (http?.status !== 429 || retriesSoFar >= MOST_RETRIES) return undefined;
  const header = http.headers["retry-after"]?.trim() ?? "";
  const asked = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  const delay = Number.isNaN(asked) ? 100 * 2 ** retriesSoFar : Math.max(0, asked);
  return delay <= LONGEST_WAIT_MS ? delay : undefined;
}
