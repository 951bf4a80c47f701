// Preloaded into a process, to print its peak resident memory as it exits.
import process from "node:process";

addEventListener("unload", () => console.error(`\npeak=${process.resourceUsage().maxRSS};`));
