import { bashScript } from "../completions/bash.ts";
import { fishScript } from "../completions/fish.ts";
import { zshScript } from "../completions/zsh.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";

const SCRIPTS = { bash: bashScript, zsh: zshScript, fish: fishScript };

/** `completions`: prints the completion script of a shell. */
export function run({ positionals, settings, terminal }: Invocation): Promise<ExitCode> {
  const shell = positionals[0] as keyof typeof SCRIPTS;
  const script = SCRIPTS[shell]();
  if (settings.json) terminal.printJson({ shell, script });
  else terminal.print(script);
  return Promise.resolve(EXIT.ok);
}
