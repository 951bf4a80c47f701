import { Failure } from "../../common/failure.ts";
import { shellQuote } from "../../common/shell.ts";
import {
  OPTION_NAMES,
  type OptionName,
  OPTIONS,
  type OptionTable,
  TARGET_OPTIONS,
} from "./options.ts";

type One<Spec> = Spec extends { choices: readonly (infer Choice)[] } ? Choice
  : Spec extends { number: object } ? number
  : string;

type ValueOf<Spec> = Spec extends { repeatable: true } ? string[]
  : Spec extends { default: unknown } ? One<Spec>
  : Spec extends { value: string } ? One<Spec> | undefined
  : boolean;

/** The settings of one run, by long flag: switches are booleans, repeatable options are arrays. */
export type Settings = { readonly [Name in OptionName]: ValueOf<OptionTable[Name]> } & {
  /** The words after `--`, when it was given. */
  readonly trailing?: string[];
};

/** What one source sets, such as the command line. What it leaves unset is absent. */
export type Layer = Partial<Settings>;

/** The settings that these layers make over the defaults. A later layer wins. */
export function settingsOf(...layers: Layer[]): Settings {
  const defaults = OPTION_NAMES.map((name) => {
    const spec = OPTIONS[name];
    return [name, spec.repeatable ? [] : spec.value ? spec.default : false];
  });
  return Object.assign(Object.fromEntries(defaults), ...layers);
}

/** Whether a layer names a server. */
export function namesTarget(layer: Layer): boolean {
  return layer.trailing !== undefined || TARGET_OPTIONS.some((name) => layer[name] !== undefined);
}

/** The pairs of a repeatable `--flag NAME=VALUE`. */
export function pairsOf(
  settings: Settings,
  flag: "input" | "arg",
): Record<string, string> {
  return Object.fromEntries(settings[flag].map((pair) => {
    const equals = pair.indexOf("=");
    if (equals > 0) return [pair.slice(0, equals), pair.slice(equals + 1)];
    const hint = `Write it as --${flag} NAME=VALUE.`;
    throw new Failure("usage", `A value of --${flag} has no name and "=".`, hint);
  }));
}

/** Shell-quoted flags that give these options again, where they differ from the default. */
export function optionFlags(settings: Layer, names: readonly OptionName[]): string {
  return names.flatMap((name) =>
    [settings[name] ?? []].flat().flatMap((value) => {
      if (value === false || value === OPTIONS[name].default) return [];
      const joint = String(value).startsWith("-") ? "=" : " ";
      const flag = name === "header" && joint === " " ? "-H" : `--${name}`;
      return value === true ? flag : `${flag}${joint}${shellQuote(String(value))}`;
    })
  ).join(" ");
}
