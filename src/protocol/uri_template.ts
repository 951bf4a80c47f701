import { Failure } from "../common/failure.ts";
import { getOwn, isObject, type Json, type JsonObject } from "../common/json.ts";
import { clip, show } from "../common/text.ts";

/** How an expression is written out: the table in appendix A of RFC 6570. */
interface Operator {
  first: string;
  separator: string;
  /** Set when names are written: what follows a name whose value is empty. */
  ifEmpty?: string;
  keepsReserved?: boolean;
}

interface Variable {
  name: string;
  prefix?: number;
  explode: boolean;
}

interface Expression {
  operator: Operator;
  variables: Variable[];
}

const SIMPLE: Operator = { first: "", separator: "," };
const OPERATORS: Record<string, Operator> = {
  "+": { first: "", separator: ",", keepsReserved: true },
  "#": { first: "#", separator: ",", keepsReserved: true },
  ".": { first: ".", separator: "." },
  "/": { first: "/", separator: "/" },
  ";": { first: ";", separator: ";", ifEmpty: "" },
  "?": { first: "?", separator: "&", ifEmpty: "=" },
  "&": { first: "&", separator: "&", ifEmpty: "=" },
};

// The RFC has no hyphen in a name and no space around one, but the official SDKs take both.
const VARIABLE = /^ *([\w%][\w%.-]*)(?::([1-9]\d{0,3})|(\*))? *$/;

/** The variables of an RFC 6570 template, each once. Parameters and fragments may be left out. */
export function templateVariables(template: string): { name: string; required: boolean }[] {
  const found = new Map<string, boolean>();
  for (const part of parse(template)) {
    if (typeof part === "string") continue;
    const required = part.operator.ifEmpty === undefined && part.operator.first !== "#";
    for (const { name } of part.variables) found.set(name, required || found.get(name) === true);
  }
  return [...found].map(([name, required]) => ({ name, required }));
}

/** The URI that an RFC 6570 template gives. A variable without a value expands to nothing. */
export function expandTemplate(template: string, values: JsonObject): string {
  return parse(template).map((part) => {
    if (typeof part === "string") return encode(part, true);
    const { operator, variables } = part;
    const pieces = variables.flatMap((variable) =>
      expand(variable, getOwn(values, variable.name) ?? null, operator)
    );
    return pieces.length === 0 ? "" : operator.first + pieces.join(operator.separator);
  }).join("");
}

function parse(template: string): (string | Expression)[] {
  const refuse = (problem: string): never => {
    throw new Failure("failed", `The URI template ${show(clip(template, 200))} ${problem}`);
  };
  return template.split(/\{([^{}]*)\}/).map((text, index) => {
    if (index % 2 === 0) return /[{}]/.test(text) ? refuse("has an unmatched brace") : text;
    const operator = getOwn(OPERATORS, text.charAt(0));
    const variables = text.slice(operator ? 1 : 0).split(",").map((spec) => {
      const [, name, prefix, explode] = VARIABLE.exec(spec) ??
        refuse(`has the malformed expression {${clip(text, 60)}}`);
      return { name: name!, prefix: prefix ? Number(prefix) : undefined, explode: !!explode };
    });
    return { operator: operator ?? SIMPLE, variables };
  });
}

function expand({ name, prefix, explode }: Variable, value: Json, operator: Operator): string[] {
  const { ifEmpty, keepsReserved = false } = operator;
  const written = (member: Json | undefined): string =>
    encode(typeof member === "string" ? member : show(member), keepsReserved);
  const named = (key: string, text: string): string =>
    ifEmpty === undefined ? text : text === "" ? key + ifEmpty : `${key}=${text}`;

  if (value === null) return [];
  if (Array.isArray(value)) {
    const members = value.filter((member) => member !== null).map(written);
    if (explode) return members.map((member) => named(name, member));
    return members.length === 0 ? [] : [named(name, members.join(","))];
  }
  // A large integer is an object that JSON writes as digits.
  if (isObject(value) && show(value).startsWith("{")) {
    const pairs = Object.entries(value).filter(([, member]) => (member ?? null) !== null)
      .map(([key, member]): [string, string] => [written(key), written(member)]);
    if (!explode) return pairs.length === 0 ? [] : [named(name, pairs.flat().join(","))];
    return pairs.map(([key, text]) => ifEmpty === undefined ? `${key}=${text}` : named(key, text));
  }
  const text = typeof value === "string" ? value : show(value);
  return [named(name, written(prefix ? [...text].slice(0, prefix).join("") : text))];
}

function encode(text: string, keepsReserved: boolean): string {
  const unsafe = keepsReserved ? /%(?![\dA-Fa-f]{2})|[^\w.~:/?#[\]@!$&'()*+,;=%-]/gu : /[^\w.~-]/gu;
  return text.replace(unsafe, (character) => {
    if (/[!'()*]/.test(character)) return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
    return encodeURIComponent(/\p{Cs}/u.test(character) ? "\ufffd" : character);
  });
}
