import assert from "node:assert/strict";
import { Links } from "../../../src/plan/links/links.ts";
import { profilesOf } from "../../../src/plan/links/profile.ts";

/** Tools from signatures such as `get_note(id)`, in which every argument is required text. */
function toolsOf(signatures: string) {
  return signatures.trim().split(/\s+/).map((signature) => {
    const [name, ...required] = signature.split(/[(),]/).filter(Boolean);
    const properties = Object.fromEntries(required.map((it) => [it, { type: "string" }]));
    return { name: name!, inputSchema: { type: "object", properties, required } };
  });
}

/** The best source of each key of the last tool. */
function sourcesOfLast(tools: ReturnType<typeof toolsOf>) {
  const profiles = profilesOf(tools);
  const links = new Links(profiles, () => false);
  const user = profiles.at(-1)!;
  return user.keys.map((key) => links.sourcesOf(key, user).links[0]?.source.tool.name).join();
}

Deno.test("a name gives an effect and a noun, in any style", () => {
  const read = (names: string) =>
    profilesOf(toolsOf(names)).map((it) => `${it.effect} ${it.noun.join(" ")}`);
  assert.deepEqual(read("getAllNotes note.get(id) create-note note_edit(id) removeNoteById(id)"), [
    "list note",
    "get note",
    "create note",
    "update note",
    "delete note",
  ]);
  assert.deepEqual(read("acme_list_repos acme_get_ticket_list acme_close_ticket(id)"), [
    "list repository",
    "list ticket",
    "other ticket",
  ]);
});

Deno.test("each key is linked to the tool that lists its records", () => {
  for (
    const [signatures, expected] of [
      ["list_users list_notes get_note(note_id)", "list_notes"],
      ["list_users list_books get_book(isbn)", "list_books"],
      ["user_search task_search task_get(id)", "task_search"],
      ["list_users list_tickets get_ticket_history(id)", "list_tickets"],
      ["list_deleted_notes list_notes get_note(id)", "list_notes"],
      [
        "list_databases list_tables(database) describe_table(database,table)",
        "list_databases,list_tables",
      ],
      ["list_repos list_pull_requests(repo) get_diff(pull_number)", "list_pull_requests"],
      ["search(query) fetch(id)", "search"],
      ["list_allowed_directories list_directory(path) read_file(path)", "list_directory"],
      ["create_note(title) get_next_note get_secret(name)", ""],
      ["list_tickets(ticket_id) list_comments(comment_id) get_comment(comment_id)", ""],
    ]
  ) assert.equal(sourcesOfLast(toolsOf(signatures!)), expected, signatures);
});

Deno.test("keys are found inside objects and lists", () => {
  const object = (properties: object) => ({
    type: "object",
    properties,
    required: Object.keys(properties),
  });
  const inputSchema = object({
    project: object({ id: { type: "integer" } }),
    noteIDs: { type: "array", items: { type: "string", format: "uuid" } },
    cursor: { type: "string" },
  });
  const [{ keys }] = profilesOf([{ name: "get_notes", inputSchema }]);
  assert.deepEqual(keys.map(({ into, noun, key, type }) => [into.join("/"), noun, key, type]), [
    ["project/id", "project", "id", "integer"],
    ["noteIDs/0", "note", "id", "uuid"],
  ]);
});

Deno.test("a tool that may write, hints at an effect or reads credentials takes no listed key", () => {
  const takes = (name: string, more = {}) => profilesOf([{ name, ...more }])[0]!.takesListedKeys;
  assert.equal(takes("get_message"), true);
  assert.equal(takes("delete_message"), false);
  assert.equal(takes("get_next_job"), false);
  assert.equal(takes("get_message", { description: "Gets one, and marks it as read." }), false);
  assert.equal(takes("get_next_job", { annotations: { readOnlyHint: true } }), true);
  assert.equal(takes("get_api_key", { annotations: { readOnlyHint: true } }), false);
});
