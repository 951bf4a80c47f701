import assert from "node:assert/strict";
import { casesIn } from "../../../src/engine/model/case.ts";
import { dataFiles, noData, readData } from "../../support/data.ts";
import { contractWith, plan } from "../planning.ts";

/** Tools from signatures such as `edit_note(id#,title?)`: `#` is an integer, `?` is optional. */
function toolsOf(signatures: string) {
  return signatures.trim().split(/\s+/).map((signature) => {
    const [name, ...parts] = signature.split(/[(),]/).filter(Boolean);
    const bare = (part: string) => part.replace(/[#?]/g, "");
    const properties = Object.fromEntries(
      parts.map((it) => [bare(it), { type: it.includes("#") ? "integer" : "string" }]),
    );
    const required = parts.filter((it) => !it.includes("?")).map(bare);
    return { name, inputSchema: { type: "object", properties, required } };
  });
}

/** The cases of the tools that may write, which are sent once writing is on. */
function sentByWriters(contract, options = {}) {
  return casesIn(plan(contract, { allowWrites: true, realData: true, ...options }).folders)
    .filter(({ delivery: { tool, skip } }) =>
      tool && tool.permit !== "read-only" && skip === undefined
    )
    .map(({ name, body, expect }) => ({ name, expect, args: body.params.arguments }));
}

/** The control of the last tool, with "@kind" for a key of ours and "M" for a mark. */
function controlOfLast(signatures: string) {
  const tools = toolsOf(signatures);
  const control = sentByWriters(contractWith({ tools })).find(({ name, expect }) =>
    expect.control && name.startsWith(`${tools.at(-1)!.name} - `)
  );
  return control &&
    Object.values(control.args).join().replace(
      /mcp2postman-own:([^:,]*)[^,]*?(:unguessable)?(?=,|$)/g,
      "@$1$2",
    ).replace(/mcp2postmanx0\w+/g, "M");
}

Deno.test("a writer gets our own records and marked names, or is not called", () => {
  for (
    const [signatures, expected] of [
      ["create_note(title) delete_note(id#)", "@note"],
      ["create_note(title) snooze_note(note_id)", "@note"],
      ["create_note(title) delete_note(id?)", "@note"],
      ["create_note(title) update_note_status(id#,status)", "@note,example"],
      ["create_list(name) add_item(list_id,text) remove_item(list_id,item_id#)", "@list,@item"],
      ["write_file(path,content) move_file(source,destination)", "@file,M"],
      ["set_value(key,value)", "M,M"],
      ["create_contact(name,email)", "M,M@example.com"],
      ["add_book(isbn,title) get_book(isbn) borrow_book(isbn)", "@book"],
      ["create_ticket(title) add_comment(ticket#,text)", "@ticket,M"],
      // An id of one kind must not be taken for one of another.
      ["create_note(title) delete_note_attachment(id#)", "@note:unguessable"],
      ["add_issue_comment(text) delete_commit_comment(comment_id#)", "@issue comment:unguessable"],
      ["delete_note(id#)", undefined],
      ["list_tickets add_comment(ticket#,text)", undefined],
      ["book_seat(seat#)", undefined],
      ["open_locker(locker#)", undefined],
      ["add_rating(rating#)", "1"],
      ["add_tag_to_all(tag)", undefined],
      ["git_add(path?)", undefined],
      ["git_commit(message)", undefined],
      ["list_projects create_task(project_id,title)", undefined],
      ["create_issue(owner,repo,title)", undefined],
      ["create_project(name) set_default_project(project_id)", undefined],
      ["create_backup(name) restore_backup(backup_id)", undefined],
      ["create_project(name) move_all_tasks(to_project_id)", undefined],
      ["delete_notes(tag?)", undefined],
      ["insert_text(line#,text)", undefined],
      ["write_config(content)", undefined],
    ]
  ) assert.equal(controlOfLast(signatures!), expected, signatures);
});

const KEY =
  /(?:^|[_-]|[a-z](?=[A-Z]))(?:i?ids?|uuid|slug|paths?|name|owner|repo|branch|parent|project|filename|namespace)$/i;

/** The values in some arguments that are named like keys, and that may name something. */
function keysIn(value, name = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((it) => keysIn(it, name));
  if (typeof value === "object") {
    return Object.entries(value ?? {}).flatMap(([key, it]) => keysIn(it, key));
  }
  const isOurs = /x0x0x0x0|^mcp2postman-own:|^(?:not-a-number|true|false|)$/.test(String(value));
  return KEY.test(name) && !isOurs ? [`${name}=${value}`] : [];
}

Deno.test("no call of a real writer holds an invented key", { ignore: noData }, () => {
  const found = dataFiles("servers").flatMap((file) =>
    sentByWriters(readData("servers", file)).flatMap(({ name, args }) =>
      keysIn(args).map((it) => `${name}: ${it}`)
    )
  );
  assert.deepEqual(found, []);
});
