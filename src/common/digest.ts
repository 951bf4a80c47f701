/** Up to 32 hex digits that change when the text does. It tells texts apart; it protects nothing. */
export function digest(text: string, digits = 32): string {
  let hex = "";
  for (let lane = 0; hex.length < digits; lane++) {
    // FNV-1a, from a different start in each lane.
    let hash = 0x811c9dc5 + lane * 0x9e3779b9 | 0;
    for (let at = 0; at < text.length; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
    }
    hex += (hash >>> 0).toString(16).padStart(8, "0");
  }
  return hex.slice(0, digits);
}

/** A UUID that is the same every time, so that importing again replaces the earlier import. */
export function stableId(text: string): string {
  return digest(text).replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
}
