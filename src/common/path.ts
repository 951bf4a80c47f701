// Not a static import, which the built script would load for every command.
export const { basename, dirname, join, resolve, sep } = await import("node:path");
