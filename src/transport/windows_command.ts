/**
 * The names to try in turn, to find what a Windows prompt would. Deno finds a bare name on PATH by
 * PATHEXT, and quotes a batch file's arguments for cmd.exe. But it does not look in the working
 * directory, and it adds no batch extension to a path such as node_modules/.bin/server.
 */
export function windowsNamesOf(command: string): string[] {
  const path = /[/\\]/.test(command) ? command : `.\\${command}`;
  return [...new Set([command, path, `${path}.cmd`, `${path}.bat`])];
}
