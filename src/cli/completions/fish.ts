import { PROGRAM } from "../../common/version.ts";
import { type OptionName, OPTIONS } from "../../project/settings/options.ts";
import { type Place, places, valuedOptions } from "./tree.ts";

const AT = `__${PROGRAM}_at`;

/** The completion script for fish. */
export function fishScript(): string {
  const all = places();
  const valued = valuedOptions().flatMap(({ spellings }) => spellings);
  const words = all.flatMap((place) =>
    place.words.map(([word, meaning]) => `${rule([place])} -a ${word} -d ${quote(meaning)}`)
  );
  const options = (Object.keys(OPTIONS) as OptionName[]).map((name) =>
    `${rule(all.filter((place) => place.options.includes(name)))} ${optionFlags(name)}`
  );
  return `# Completion for ${PROGRAM} in fish.
function ${AT}
    set -l place ''
    set -l option ''
    for word in (commandline -opc)[2..-1]
        if test -n "$option"
            set option ''
        else if contains -- $word ${valued.join(" ")}
            set option $word
        else if contains -- "$place $word" ${paths(all.slice(1))}
            set place "$place $word"
        end
    end
    contains -- "$place" $argv
end
complete -c ${PROGRAM} -n 'not contains -- -- (commandline -opc)' -f
${rule(all.filter(({ files }) => files))} -F
${[...words, ...options].join("\n")}`;
}

function optionFlags(name: OptionName): string {
  const { short, value, choices, help } = OPTIONS[name];
  return [
    `-l ${name}`,
    short && `-s ${short}`,
    value && (value === "FILE" ? "-r -F" : "-x"),
    choices && `-a ${quote(choices.join(" "))}`,
    `-d ${quote(help)}`,
  ].filter(Boolean).join(" ");
}

function rule(where: Place[]): string {
  return `complete -c ${PROGRAM} -n ${quote(`${AT} ${paths(where)}`)}`;
}

function paths(where: Place[]): string {
  return where.map(({ path }) => `"${path}"`).join(" ");
}

/** In fish, unlike other shells, a backslash escapes inside single quotes. */
function quote(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}
