/** Which arguments name a file, and which name a place that the tool saves to. */
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { wordsOf } from "../../common/text.ts";
import { type Argument, LONGEST_READ } from "./words.ts";

const PATH = "(?:path|file|filename|filepath|dir|directory|directorie|folder)s?";
const PATH_NAME = new RegExp(`(?:^| )${PATH}(?: name)?$`);
const QUALIFIER =
  "(?:an?|the|absolute|or|relative|local|full|optional|name|of|output|destination|target|if|set|given)[,:]? ";
const SAYS_PATH = new RegExp(
  String
    .raw`^(?:${QUALIFIER}){0,7}${PATH}\b(?! content)|^where to |\b(?:this|that|given) ${PATH}\b`,
  "i",
);

const OUTPUT_NAME = new RegExp(
  "(?:^| )(?:out|output|dest|destination|dst|export|download|dump|backup|store|persist) ?" +
    `(?:\\w+ )?(?:${PATH}(?: name)?|to|as|table|bucket|collection|prefix)$` +
    "|^(?:snapshot|screenshot|copy|log|pipe|render|record|tee) (?:to|into)$|^(?:save|write)(?: |$)|^(?:out|sink|tee)$|^target (?:file|filename)$|^into(?: |$)|^(?:output|export|download) (?:location|uri|key)$",
);
const MAY_BE_OUTPUT = /^(?:out|output|dest|destination|dst|export|dump)$/;

const SAVES = String.raw`(?:sav|writ|overwrit|stor|dump|export|persist)(?:e|es|s|ing)?`;
const SAYS_SAVED = new RegExp(
  String
    .raw`(?:\b(?:to|will|and|also|optionally)|,) (?:${SAVES}|create|download (?:\w+ ){0,3}to)\b|^${SAVES}\b|` +
    String
      .raw`^(?:\S+ ){0,2}(?:output|destination)\b|\bfor (?:the )?(?:output|saving|writing)\b|\boverwrit|` +
    String
      .raw`\b(?:be|is|are|gets?) (?:saved|written|created|exported|downloaded|dumped)\b|\b(?:saved|written|append) to\b|\b(?:resulting|downloaded)\b|^where .{0,30}\b(?:goes|go|put)\b`,
  "i",
);
const ORDERS_SAVING =
  /^(?:also |optionally )?(?:save|write|store|dump|export)s? (?:\w+ ){1,4}(?:here|there|(?:to|in|into|under|as) (?:this|that))\b/i;
/** Plain enough to hold whatever the argument is called. */
const SAYS_WRITTEN = new RegExp(
  String.raw`^where (?:\w+ ){1,4}(?:is|are|be|gets?) (?:saved|written|stored|put)\b|` +
    String.raw`\b(?:saved|written|appended) (?:here|there|to this)\b|` +
    String.raw`^(?:write|save|append)s? (?:\w+ ){1,3}to (?:\w+ )?${PATH}\b|` +
    String.raw`\b${PATH} (?:\w+ ){0,4}(?:to (?:produce|generate)|will (?:hold|receive))\b|` +
    String.raw`^${PATH} to (?:export|dump|download) (?:\w+ ){0,3}(?:to|into)\b|` +
    String.raw`\b(?:put|placed|copied|stored) (?:in|into|to|under) this ${PATH}\b|` +
    String
      .raw`^(?:copy|put|upload) the (?:result|answer|output|response)s? (?:in|into|to|under)\b|` +
    "^(?:file ?)?name for the (?:screenshot|recording|export|download|output)\\b",
  "i",
);
const TOOL_SAVES = new RegExp(
  String
    .raw`\b(?:${SAVES}|saved|written|downloads?)\b[^.]{0,60}\b(?:to|into|as|at)\b[^.]{0,30}\b(?:${PATH}|disk)\b`,
  "i",
);

/** Whether an argument names a file or a folder. */
export function namesFile({ name }: Argument): boolean {
  return PATH_NAME.test(wordsOf(name).join(" "));
}

/** Whether an argument says where the tool is to save something. */
export function isPlaceToSave(argument: Argument): boolean {
  const name = wordsOf(argument.name).join(" ");
  const text = argument.description?.slice(0, LONGEST_READ) ?? "";
  if (OUTPUT_NAME.test(name) || SAYS_WRITTEN.test(text)) return true;
  if (namesFile(argument)) {
    return SAYS_SAVED.test(text) ||
      TOOL_SAVES.test(argument.tool ?? "") && !/source|input|\bread|\bsrc/i.test(`${name} ${text}`);
  }
  if (ORDERS_SAVING.test(text)) return true;
  return SAYS_PATH.test(text) &&
    (MAY_BE_OUTPUT.test(name) || SAYS_SAVED.test(text.split(". ")[0]!));
}

/** Whether a value would be a file, if a bare `output` or `destination` were one. */
export function isOutputFile(text: string, { name }: Argument): boolean {
  return MAY_BE_OUTPUT.test(name.toLowerCase()) && /^[~./\\]|\w\.[a-z]\w{0,4}$/i.test(text);
}

/** Our own name in place of a file's, with its extension, which a tool may insist on. */
export function ownFileLike(path: string): string {
  return SAMPLE_FILE.replace(/\.\w+$/, /\.[a-z]\w{0,7}$/i.exec(path)?.[0] ?? "");
}
