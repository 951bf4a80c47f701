import { shellQuote } from "../../common/shell.ts";
import { PROGRAM } from "../../common/version.ts";
import { OPTIONS } from "../../project/settings/options.ts";
import { type Offer, places, spellingsOf, valuedOptions } from "./tree.ts";

/** The completion script for zsh. It works from `fpath` and when sourced. */
export function zshScript(): string {
  const valued = valuedOptions();
  const valueArms = valued.filter(({ choices, files }) => choices || files).map((option) => {
    const action = option.files ? "_files" : `compadd -- ${option.choices!.join(" ")}`;
    return `      (${option.spellings.join("|")}) ${action} ;;`;
  });
  const placeArms = places().map(({ path, words, options, files }) => {
    const flags = options.flatMap((name) =>
      spellingsOf(name).map((spelling): Offer => [spelling, OPTIONS[name].help])
    );
    const sets = `offers=(${described(words)}) flags=(${described(flags)})`;
    return `    ("${path}") ${sets}${files ? " files=1" : ""} ;;`;
  });
  return `#compdef ${PROGRAM}
_${PROGRAM}() {
  local place= option= files= word
  local -a offers flags
  for word in "\${(@)words[2,CURRENT-1]}"; do
    if [[ -n $option ]]; then
      option=
      continue
    fi
    case $word in
      (--) _files; return ;;
      (${valued.flatMap(({ spellings }) => spellings).join("|")}) option=$word ;;
    esac
    case "$place $word" in
      (${places().slice(1).map(({ path }) => `"${path}"`).join("|")}) place="$place $word" ;;
    esac
  done
  [[ -z $option ]] && compset -P 1 '--*=' && option=\${IPREFIX%=}
  if [[ -n $option ]]; then
    case $option in
${valueArms.join("\n")}
    esac
    return
  fi
  case $place in
${placeArms.join("\n")}
  esac
  if [[ $PREFIX == -* || -z $offers$files ]]; then
    _describe option flags
  elif [[ -n $files ]]; then
    _files
  else
    _describe command offers
  fi
}
if [[ $funcstack[1] == _${PROGRAM} ]]; then
  _${PROGRAM} "$@"
else
  compdef _${PROGRAM} ${PROGRAM}
fi`;
}

function described(offers: Offer[]): string {
  return offers.map(([word, meaning]) => shellQuote(meaning ? `${word}:${meaning}` : word))
    .join(" ");
}
