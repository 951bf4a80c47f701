import { PROGRAM } from "../../common/version.ts";
import { places, spellingsOf, valuedOptions } from "./tree.ts";

/** The completion script for bash 3.2 and later. It needs no other package. */
export function bashScript(): string {
  const valued = valuedOptions();
  const valueArms = valued.filter(({ choices, files }) => choices || files).map((option) => {
    const action = option.files ? "files=1" : `offers="${option.choices!.join(" ")}"`;
    return `      ${option.spellings.join("|")}) ${action} ;;`;
  });
  const placeArms = places().map(({ path, words, options, files }) => {
    const offers = words.map(([word]) => word).join(" ");
    const flags = options.flatMap(spellingsOf).join(" ");
    return `      "${path}") offers="${offers}" flags="${flags}"${files ? " files=1" : ""} ;;`;
  });
  return `# Completion for ${PROGRAM} in bash.
_${PROGRAM}() {
  local current=\${COMP_WORDS[COMP_CWORD]} place= option= offers= flags= files= word
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $option ]]; then
      # bash hands over --flag=value as three words.
      [[ $word == = ]] || option=
      continue
    fi
    case $word in
      --) COMPREPLY=(); compopt -o default 2>/dev/null; return ;;
      ${valued.flatMap(({ spellings }) => spellings).join("|")}) option=$word ;;
    esac
    case "$place $word" in
      ${places().slice(1).map(({ path }) => `"${path}"`).join("|")}) place="$place $word" ;;
    esac
  done
  if [[ $option ]]; then
    [[ $current == = ]] && current=
    case $option in
${valueArms.join("\n")}
    esac
  else
    case $place in
${placeArms.join("\n")}
    esac
    [[ $current == -* || -z $offers$files ]] && offers=$flags files=
  fi
  COMPREPLY=()
  if [[ $files ]]; then
    compopt -o filenames 2>/dev/null
    while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen -f -- "$current")
  else
    COMPREPLY=($(compgen -W "$offers" -- "$current"))
  fi
}
complete -F _${PROGRAM} ${PROGRAM}`;
}
