/** A tool, and what permits calling it: that it only reads, its name, or `allowWrites`. */
export interface ToolPermit {
  name: string;
  permit: "read-only" | "allowed" | "allowWrites";
}
