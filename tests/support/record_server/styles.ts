/** The ways in which the record server names its tools and writes its answers. */
import type { JsonObject } from "../../../src/common/json.ts";

export type Kind = "project" | "ticket" | "comment";
export type Verb = "list" | "search" | "get" | "create" | "update" | "delete";

export interface Style {
  /** Its tools say whether they only read. */
  annotated: boolean;
  /** Its tools have output schemas, and answer with `structuredContent`. */
  structured?: boolean;
  idSchema: JsonObject;
  id(kind: Kind, serial: number): string | number;
  toolName(verb: Verb, kind: Kind): string;
  /** The argument that holds the id of a `kind`, in a tool that acts on an `own`. */
  idName(kind: Kind, own: Kind): string;
  one(kind: Kind, row: JsonObject): JsonObject | string;
  many(kind: Kind, rows: JsonObject[], cursor?: string): JsonObject | string;
}

const capital = (word: string) => word[0]!.toUpperCase() + word.slice(1);
const noun = (verb: Verb, kind: Kind) => verb === "list" || verb === "search" ? `${kind}s` : kind;
const lines = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n");

const structured: Style = {
  annotated: true,
  structured: true,
  idSchema: { type: "string", format: "uuid" },
  id: (_, serial) => `7c9e6679-7425-40de-944b-${String(serial).padStart(12, "0")}`,
  toolName: (verb, kind) => `${verb}_${noun(verb, kind)}`,
  idName: (kind) => `${kind}_id`,
  one: (_, row) => row,
  many: (_, items, cursor) => ({ items, next_cursor: cursor ?? null }),
};

/** Its ids start at 1, so that a made-up id hits a real record. */
const json: Style = {
  annotated: false,
  idSchema: { type: "integer" },
  id: (_, serial) => serial,
  toolName: (verb, kind) => (verb === "search" ? "find" : verb) + capital(noun(verb, kind)),
  idName: (kind) => `${kind}Id`,
  one: (kind, row) => ({ ok: true, [kind]: { ...row, owner: { id: 900, name: "Robin" } } }),
  many: (_, results, nextCursor) => ({ ok: true, data: { results }, meta: { nextCursor } }),
};

const markdown: Style = {
  annotated: true,
  idSchema: { type: "string" },
  id: (kind, serial) => `${kind.slice(0, 3).toUpperCase()}-${serial}`,
  toolName: (verb, kind) =>
    `acme_${kind}_${{ get: "view", update: "edit" }[verb as string] ?? verb}`,
  idName: (kind, own) => kind === own ? "id" : `${kind}_id`,
  one: (_, { title, ...rest }) =>
    lines(
      `# ${title}\n`,
      ...Object.entries(rest).map(([name, value]) => `- **${capital(name)}:** ${value}`),
    ),
  many(kind, rows, cursor) {
    if (rows.length === 0) return `No ${kind}s found.`;
    const entries = kind === "comment"
      ? rows.map(({ id, title }) => `- **${title}** (ID: \`${id}\`)`)
      : [
        "| ID | Title | Status |",
        "|---|---|---|",
        ...rows.map(({ id, title, status }) => `| ${id} | ${title} | ${status} |`),
      ];
    return lines(`## ${capital(kind)}s\n`, ...entries, cursor && `\nNext cursor: ${cursor}`);
  },
};

const plain: Style = {
  annotated: false,
  idSchema: { type: "string" },
  id: (kind, serial) => `${kind[0]}${serial + 100}`,
  toolName: (verb, kind) =>
    `${{ get: "show", create: "add", delete: "remove" }[verb as string] ?? verb}-${
      noun(verb, kind)
    }`,
  idName: (kind) => kind,
  one: (_, row) => lines(...Object.entries(row).map(([name, value]) => `${name}: ${value}`)),
  many: (_, rows, cursor) =>
    lines(
      ...rows.map(({ id, title, status }) => `${id} - ${title} [${status}]`),
      rows.length === 0 && "(none)",
      cursor && `cursor: ${cursor}`,
    ),
};

export const STYLES = { structured, json, markdown, lines: plain };

export type StyleName = keyof typeof STYLES;
