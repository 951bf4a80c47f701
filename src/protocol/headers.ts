/**
 * Layers of headers as one. A later header replaces an earlier one whatever their case, and removes
 * it if it is undefined.
 */
export function mergeHeaders(
  ...layers: (Record<string, string | undefined> | undefined)[]
): Record<string, string> {
  const winners = new Map<string, [string, string]>();
  for (const layer of layers) {
    for (const [name, value] of Object.entries(layer ?? {})) {
      if (value === undefined) winners.delete(name.toLowerCase());
      else winners.set(name.toLowerCase(), [name, value]);
    }
  }
  return Object.fromEntries(winners.values());
}
