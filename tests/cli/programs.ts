/** Whether this machine has a program. A test that needs one is skipped without it. */
export function hasProgram(name: string): boolean {
  try {
    new Deno.Command(name, { args: ["--version"] }).outputSync();
    return true;
  } catch {
    return false;
  }
}
