/** The data of the record server, with switches for its faults and for what it is allowed. */
import type { JsonObject } from "../../../src/common/json.ts";
import type { Kind, Style } from "./styles.ts";

/** Each applies to tickets, unless it says otherwise. */
export type Switch =
  // Faults in reading.
  | "wrong-row"
  | "get-crashes"
  | "get-misses"
  | "search-finds-nothing"
  | "limit-ignored"
  | "filter-ignored"
  | "cursor-ignored"
  | "cursor-refused"
  | "pages-overlap"
  // Faults in writing.
  | "get-writes"
  | "create-lost"
  | "create-overwrites"
  | "create-mangles"
  | "update-lost"
  | "update-clears"
  | "delete-lost"
  | "delete-crashes"
  // No faults.
  | "no-data"
  | "any-order"
  | "others-write"
  | "soft-delete"
  | "listing-lags"
  | "folds-text"
  | "counts-views";

/** A call's arguments, under the same names in every style. */
export interface Input {
  id?: string | number;
  parent?: string | number;
  title?: string;
  body?: string;
  status?: string;
  query?: string;
  limit?: number;
  cursor?: string;
}

export const STATUSES = ["open", "blocked", "closed"];
export const PARENT: Partial<Record<Kind, Kind>> = { ticket: "project", comment: "ticket" };

const TITLES = [
  "Printer jam",
  "Broken heater",
  "Leaking kettle",
  "Slow elevator",
  "Missing keyboard",
];
const LAG_MS = 600;

export class Store {
  readonly rows: Record<Kind, JsonObject[]> = { project: [], ticket: [], comment: [] };
  /** The rows as they were before any call. */
  readonly seeded: Store["rows"];
  private serial = 0;
  private turn = 0;
  private lagging?: { rows: JsonObject[]; until: number };

  constructor(private readonly style: Style, readonly switches: Set<Switch>) {
    if (!switches.has("no-data")) {
      // The first project has no tickets, and the first ticket no comments.
      this.add("project", { title: "Attic" });
      const { id: project } = this.add("project", { title: "Office" });
      const tickets = TITLES.map((title, at) =>
        this.add("ticket", { title, status: STATUSES[at % 3], parent: project })
      );
      for (const title of ["Seen it", "Mended"]) {
        this.add("comment", { title, parent: tickets[1]!.id });
      }
    }
    this.seeded = structuredClone(this.rows);
  }

  add(kind: Kind, { parent, ...fields }: JsonObject): JsonObject {
    const row = { id: this.style.id(kind, ++this.serial), status: "open", body: "Text", ...fields };
    this.rows[kind].push(parent === undefined ? row : { ...row, [`${PARENT[kind]}_id`]: parent });
    return this.rows[kind].at(-1)!;
  }

  page(kind: Kind, input: Input): [JsonObject[], string | undefined] {
    const on = this.on(kind);
    const { parent, status, query, cursor } = input;
    if (parent !== undefined) this.find(PARENT[kind]!, parent);
    if (on("others-write") && parent !== undefined) {
      this.add(kind, { title: "Somebody else's", parent });
      this.rows[kind].unshift(this.rows[kind].pop()!);
    }
    const lags = on("listing-lags") && Date.now() < (this.lagging?.until ?? 0);
    const rows = (lags ? this.lagging!.rows : this.rows[kind]).filter((row) =>
      (parent === undefined || row[`${PARENT[kind]}_id`] === parent) &&
      (status === undefined || row.status === status || on("filter-ignored")) &&
      (query === undefined ||
        !on("search-finds-nothing") &&
          String(row.title).toLowerCase().includes(query.toLowerCase()))
    );
    if (cursor !== undefined && (!/^after-\d+$/.test(cursor) || on("cursor-refused"))) {
      throw new Error("Invalid cursor");
    }
    const start = on("cursor-ignored") ? 0 : Number(cursor?.slice("after-".length) ?? 0);
    const end = start + (on("limit-ignored") ? 50 : input.limit ?? 50);
    const page = rows.slice(start, end);
    if (on("any-order") && this.turn++ % 2) page.reverse();
    return [page, end < rows.length ? `after-${end - Number(on("pages-overlap"))}` : undefined];
  }

  get(kind: Kind, { id, parent }: Input): JsonObject {
    const on = this.on(kind);
    const row = this.find(kind, on("get-misses") ? undefined : id);
    if (parent !== undefined && row[`${PARENT[kind]}_id`] !== parent) throw new Error("Not found");
    if (on("get-crashes")) throw new Error("Cannot read properties of undefined (reading 'owner')");
    if (on("get-writes")) row.status = "closed";
    if (on("counts-views")) {
      return { ...row, views: ++this.turn, seen_at: new Date().toISOString() };
    }
    return on("wrong-row") ? this.rows[kind][0]! : row;
  }

  create(kind: Kind, { parent, title, body = "" }: Input): JsonObject {
    const on = this.beforeWrite(kind);
    if (parent !== undefined) this.find(PARENT[kind]!, parent);
    if (on("folds-text")) title = title!.trim().toLowerCase();
    if (on("create-mangles")) title = title!.replace(/[^ -~]/g, "?");
    const last = this.rows[kind].at(-1);
    if (on("create-overwrites") && last && !this.seeded[kind].some(({ id }) => id === last.id)) {
      return Object.assign(last, { title, body });
    }
    const row = this.add(kind, { title, body, parent });
    if (on("create-lost")) this.rows[kind].pop();
    return row;
  }

  update(kind: Kind, { id, title, status }: Input): JsonObject {
    const on = this.beforeWrite(kind);
    const row = this.find(kind, id);
    return Object.assign(
      on("update-lost") ? { ...row } : row,
      title !== undefined && { title: on("folds-text") ? title.trim().toLowerCase() : title },
      status !== undefined && { status },
      on("update-clears") && { body: "" },
    );
  }

  delete(kind: Kind, { id }: Input): void {
    const on = this.beforeWrite(kind);
    const row = this.find(kind, id);
    if (on("delete-crashes")) throw new Error("Internal error: no such table: tickets");
    if (on("soft-delete")) row.deleted = true;
    else if (!on("delete-lost")) this.rows[kind] = this.rows[kind].filter((it) => it !== row);
  }

  private find(kind: Kind, id: Input["id"]): JsonObject {
    const row = this.rows[kind].find((it) => it.id === id);
    if (!row) throw new Error(`That ${kind} was not found`);
    return row;
  }

  private on(kind: Kind) {
    return (name: Switch) => kind === "ticket" && this.switches.has(name);
  }

  private beforeWrite(kind: Kind) {
    if (kind === "ticket" && Date.now() >= (this.lagging?.until ?? 0)) {
      this.lagging = { rows: structuredClone(this.rows.ticket), until: Date.now() + LAG_MS };
    }
    return this.on(kind);
  }
}
