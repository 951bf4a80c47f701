/** Real hosts and addresses in text, and the reserved ones that stand in for them. */
import { wordsOf } from "../../common/text.ts";
import { EXAMPLE } from "./formats.ts";
import { type Argument, words } from "./words.ts";

/** What an argument is known to hold: a "machine" goes by any word, a "domain" has a dot. */
export type HostKind = "machine" | "domain";

const MACHINES = words(
  "addr broker fqdn gateway host hostname ip ipaddress ipv4 ipv6 machine nameserver proxy server ssh",
);
const DOMAINS = words(
  "address domain dsn endpoint href link origin site upstream uri url webhook website",
);
const SAYS_MACHINE =
  /^(?:\w+ ){0,2}(?:host ?name|IP address|(?:host|server|machine) (?:to|or|address))\b|\bhost:port\b|^(?:\w+ ){0,2}(?:node|target|instance|peer|device) to (?:connect|ping|probe|scan|reach)\b|^(?:\w+ ){1,2}(?:brokers|hosts?)$|^(?:database|db|mail|smtp|ldap|remote) server\b(?! \w)/i;

const RESERVED =
  /(?:^|\.)(?:example\.(?:com|net|org)|example|test|invalid)\.?$|^(?:192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$|^\[?2001:db8:/i;

const LABELS = String.raw`[\w-]{1,63}(?:\.[\w-]{1,63}){0,9}`;
// Endings that no common kind of file has.
const ENDINGS =
  "com|net|org|io|dev|ai|app|gov|edu|co|uk|de|fr|eu|us|ca|jp|cn|ru|cloud|xyz|tech|biz|" +
  "internal|intranet|local|localdomain|lan|corp|svc";

/** Each finds what comes before a host, and the host. */
const HOSTS = [
  // In a URL, after any credentials; in an address; in a connection string.
  /(:\/\/(?:[^\s/@]{0,200}@)?|\w@(?=[\w-]+(?:\.[a-z]|:\S))|\b(?:host|server|data source)=|\btcp\(|^\\\\|^\/\/)(\[[\da-f:.]+\]|[^\s/\\:?#"'<>,;)&]+)/gi,
  /(^|[^\w.-])(\d{1,3}(?:\.\d{1,3}){3}|localhost)(?![\w-]|\.\w)/gi,
  /(^|[\s,[=])((?=[\da-f:]*\d)(?:[\da-f]{1,4}(?::[\da-f]{1,4}){7}|(?:[\da-f]{1,4}:){0,6}[\da-f]{0,4}::[\da-f:]{0,30}))(?![\w:])/gi,
  new RegExp(String.raw`(^|[^\w./-])(${LABELS}\.(?:${ENDINGS}))(?![\w-]|\.\w)`, "gi"),
  new RegExp(
    String
      .raw`(^|,\s*)((?=[a-z]\w*[.-]|[a-z]{3,}\d*:(?:1433|2181|3306|5432|5672|6379|80\d\d|8443|9092|9200|27017)\b)${LABELS})(?=:\d{4,5}(?:$|[,/]))`,
    "gi",
  ),
  /^()(?!.*\.(?:ts|js|py|md|sh|rs|go|rb|cs|gz|db|id|at)$)((?:[a-z][a-z\d-]{1,62}\.){2,9}[a-z]{2})$/g,
];
const WHOLE: Record<HostKind, RegExp> = {
  machine: /(^|,\s*|@)((?![\da-f]*:[\da-f]*:)(?=[\w.-]*[a-z])\w[\w.-]*)(?=$|,|:\d|\/)/gi,
  domain: /(^|,\s*|@)((?=[\w.-]*[a-z])[\w-]+(?:\.[\w-]+)+|[a-z][\w-]*(?=:\d{2,5}$))(?=$|[,:/])/gi,
};

/** Whether the name or description of an argument shows that it holds a host. */
export function hostKindOf(
  { name, description = "", members, format = "" }: Argument,
): HostKind | undefined {
  const parts = wordsOf(name).map((word) => word.replace(/(?<!s)s$|(?<=ss)es$/, ""));
  const last = parts.at(-1) ?? "";
  const isMachine = MACHINES.has(last) || MACHINES.has(format) || SAYS_MACHINE.test(description) ||
    /^(?:name|addr|address)$/.test(last) && MACHINES.has(parts.at(-2) ?? "");
  // The members of `server` may be "eu" and "us".
  if (
    isMachine && (!members || /^(?:db|database|remote|server|ssh|target)?host/.test(parts.join("")))
  ) return "machine";
  return isMachine || DOMAINS.has(last) ? "domain" : undefined;
}

/** The text with each real host, address and telephone number replaced by a reserved one. */
export function withReservedHosts(text: string, kind?: HostKind): string {
  if (/^\+\d[\d ()-]{8,18}$/.test(text)) {
    return text.startsWith(EXAMPLE.phone.slice(0, -2)) ? text : EXAMPLE.phone;
  }
  if (!kind && !/[.:=/\\]|localhost/i.test(text)) return text;
  const reserved = (whole: string, before: string, host: string): string => {
    if (RESERVED.test(host)) return whole;
    if (host.includes(":") && !host.startsWith("[")) return before + EXAMPLE.ipv6;
    return before + (/^[\d.]+$/.test(host) ? EXAMPLE.ipv4 : EXAMPLE.host);
  };
  const patterns = kind ? [...HOSTS, WHOLE[kind]] : HOSTS;
  return patterns.reduce((result, pattern) => result.replace(pattern, reserved), text);
}
