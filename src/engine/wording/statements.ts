/** Whether text that a server might run (SQL, Cypher, GraphQL, a command, code) only reads. */
import { wordsOf } from "../../common/text.ts";
import { choosesData, mayWrite } from "./actions.ts";
import { EXAMINES, READS, surelyWrites } from "./verbs.ts";
import { type Argument, LONGEST_READ, words } from "./words.ts";

const LANGUAGE =
  String.raw`\w*sql\w*|postgres\w*|[cg]ql|cypher|neo4j|gremlin|sparql|graphql|redis|` +
  String.raw`mongo\w*|(?:power)?shell|bash|terminal|cli|(?:java|type)script|js|python|lua|ruby`;
const NAMES_LANGUAGE = new RegExp(String.raw`(?:\b|_)(?:${LANGUAGE})(?:\b|_)`, "i");
const SAYS_STATEMENT = new RegExp(
  String.raw`^(?:\S+ ){0,4}(?:(?:${LANGUAGE}) (?:query|statement|command|code|script|expression)|` +
    String.raw`(?:statement|command|code|script|program)s? to (?:be )?(?:run|exec|eval))`,
  "i",
);

const HOLDS_STATEMENT = words(
  `argv bash cli cmd cmdline command commandline cql cypher eval exec gql
  graphql gremlin javascript js lua mutation script shell sparql sql statement stmt`,
);
const MAY_HOLD_STATEMENT = words(`arg argument body code expr expression function input line
  operation program q query raw request snippet source str string text`);

/** Keywords and programs that change something or run more code, beyond the ordinary verbs. */
const CHANGES = words(`$merge $out alter call chmod chown cp curl dd eval exec execute grant incr
  into merge mkdir mutation mv popen push set sh spawn subprocess sudo system tee touch update vacuum wget`);

const READING_COMMANDS = words(
  `cat dbsize df diff dir du echo exists grep head help history hget hgetall info
  keys llen log logs lrange ls mget ps pwd scan smembers stat stats status tail ttl type uname uptime
  version wc whoami zrange`,
);

/** What may stand before a bracket in a statement that reads. Any other function may write. */
const BEFORE_BRACKET = words(
  `abs and as avg coalesce cos count exists find findone from in join length
  limit log lower match max min not now on or over pow round select sin sort sqrt sum tan upper version where`,
);

const PROGRAMS = words(
  `apt aws az bash brew cargo docker gcloud gh git helm kubectl make node npm npx pip
  psql python python3 service ssh systemctl terraform yarn`,
);

// A keyword in capitals, two statements, or a method call.
const CODE = /^[A-Z][A-Z.]{3,} \S|;|\.[a-z]\w{0,40}\(/;
const QUERY = /^\(?(?:select|with|show|describe|explain|match|return|ask|values|pragma)\s/i;
const SURELY_QUERY =
  /^\(?(?:select\s.*(?:\(|\bfrom\b)|with\s+\w+\s+as\b|match\s*\(|pragma\s|explain\s+analy)/is;
const SHELL_SYNTAX =
  /&&|\$\(|`|>>|\w\s*>\s*[/~]|^\.{1,2}\/\S+\.sh\b|^[a-z][\w-]* (?:[\w-]+ )?--?[a-zA-Z]/;

/** Whether the name or description of an argument, or of its tool, shows that it is run. */
export function takesStatement({ name, description = "", tool = "", members }: Argument): boolean {
  const parts = wordsOf(name).map((word) => word.replace(/ies$/, "y").replace(/(?<=..)s$/, ""));
  const last = parts.findLast((word) => !MAY_HOLD_STATEMENT.has(word));
  const text = description.slice(0, LONGEST_READ);
  if (SAYS_STATEMENT.test(text)) return true;
  if (last !== undefined) return HOLDS_STATEMENT.has(last) || last === "python";
  const areWords = members?.every((member) => !/\s/.test(String(member)));
  return parts.length > 0 && !areWords && NAMES_LANGUAGE.test(`${text} ${tool}`);
}

/** Whether a statement is known to change nothing. What we cannot read is not. */
export function plainlyReads(statement: string): boolean {
  const text = statement.trim().replace(/;$/, "");
  if (/;|^analy[sz]e\b/i.test(text) || hasChange(text)) return false;
  const called = text.toLowerCase().match(/\b\w+(?=["`\]]?\s*\()/g) ?? [];
  // A GraphQL query has arguments, but no functions.
  if (/^(?:query\b|[{[]\s*["'{\w}\]])/.test(text)) {
    return !/\bsubscription\b|\$(?:where|function)/.test(text);
  }
  if (!called.every((name) => BEFORE_BRACKET.has(name))) return false;
  if (QUERY.test(text)) return !/^pragma|\banaly[sz]e\b|\bnextval\b|\bfor\s+share\b/i.test(text);
  if (/^db\.[\w.]+\(/.test(text) || /^(?:[\d\s+*/^%().,-]|[a-z]\w*\()*$/.test(text)) return true;
  const command = text.replace(/^(?:git|docker|kubectl|npm) /, "");
  const [verb = ""] = wordsOf(command);
  const reads = READING_COMMANDS.has(verb) || EXAMINES.has(verb) ||
    READS.has(verb) && verb !== "fetch";
  return /^ping$/i.test(text) || reads && /^[a-z][\w-]*(?: [\w .,:*/@'"-]*)?$/i.test(command) &&
      !/ --?(?:o|out\w*|f(?:print|ls)\w*|ok\w*)\b/.test(command);
}

/** Whether text, sent as any argument at all, could be a statement that changes something. */
export function looksLikeWriting(text: string, argument: string): boolean {
  const isCode = CODE.test(text) && MAY_HOLD_STATEMENT.has(wordsOf(argument).at(-1) ?? "");
  const isCommand = SHELL_SYNTAX.test(text) || PROGRAMS.has(/^(\w+) \S/.exec(text)?.[1] ?? "");
  if (isCode || isCommand || SURELY_QUERY.test(text.trim())) return !plainlyReads(text);
  if (!/[^\w-]/.test(text)) {
    return argument === "query" && /^[A-Z]{6,}$/.test(text) && !plainlyReads(text);
  }
  const first = /^\s*([a-z]+)\s/i.exec(text)?.[1]?.toLowerCase();
  return hasChange(text) || first !== undefined && mayWrite(first) && !choosesData(argument);
}

function hasChange(text: string): boolean {
  const tokens = text.toLowerCase().match(/\$?\w+/g) ?? [];
  // `system.cpu` is a metric, but `os.system(` and `deleteMany(` are calls, and `"insertOne":` a command.
  const called = text.match(/\b\w+(?=\s*\(|["']\s*:)/g)?.flatMap(wordsOf) ?? [];
  // Flux writes with `|> to(…)`.
  return /\|>\s*(?:\w+\.)?to\(/.test(text) ||
    tokens.some((word) => surelyWrites(word) || CHANGES.has(word) && word !== "system") ||
    called.some((word) => surelyWrites(word) || CHANGES.has(word));
}
