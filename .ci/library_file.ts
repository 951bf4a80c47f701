import { fileURLToPath } from "node:url";

/** The entry file of a library, for the bundler. */
export async function fileOf(library: string): Promise<string> {
  // Only a package that Deno has loaded resolves to a file.
  await import(library);
  return fileURLToPath(import.meta.resolve(library));
}
