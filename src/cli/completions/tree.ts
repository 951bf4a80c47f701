import { type OptionName, OPTIONS } from "../../project/settings/options.ts";
import { COMMANDS, commandsUnder, optionsOf, wordsAfter } from "../usage/commands.ts";

/** A word to offer, and what it means. */
export type Offer = [word: string, meaning: string];

/** What may be typed once the given words of a command stand on the line. */
export interface Place {
  /** The words so far, each after a space. */
  path: string;
  words: Offer[];
  options: OptionName[];
  files: boolean;
}

/** An option that takes a value, and what to offer for it. */
interface ValuedOption {
  spellings: string[];
  choices?: readonly string[];
  files: boolean;
}

/** Every place in the tree of commands, the root first. */
export function places(words: string[] = []): Place[] {
  const path = words.map((word) => ` ${word}`).join("");
  const command = COMMANDS.find(({ name }) => name === words.join(" "));
  if (command) {
    const { positionals = [] } = command;
    return [{
      path,
      words: positionals.flatMap(({ choices = [] }) => choices).map((word) => [word, ""]),
      options: optionsOf(command),
      files: positionals.some(({ file }) => file),
    }];
  }
  const next = wordsAfter(words);
  const offers = next.map((word): Offer => [word, meaningOf([...words, word])]);
  return [
    { path, words: offers, options: ["help", "version"], files: false },
    ...next.flatMap((word) => places([...words, word])),
  ];
}

/** Every option that takes a value. */
export function valuedOptions(): ValuedOption[] {
  return (Object.keys(OPTIONS) as OptionName[]).flatMap((name) => {
    const { value, choices } = OPTIONS[name];
    return value ? { spellings: spellingsOf(name), choices, files: value === "FILE" } : [];
  });
}

/** The ways to type an option. */
export function spellingsOf(name: OptionName): string[] {
  const { short } = OPTIONS[name];
  return short ? [`--${name}`, `-${short}`] : [`--${name}`];
}

function meaningOf(words: string[]): string {
  const [first, ...others] = commandsUnder(words);
  return others.length === 0 ? first!.summary : wordsAfter(words).join(", ");
}
