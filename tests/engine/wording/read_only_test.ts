import assert from "node:assert/strict";
import { isReadOnly } from "../../../src/engine/wording/read_only.ts";
import { dataFiles, noData, readData } from "../../support/data.ts";

function called(names: string, annotations?: object) {
  return names.split(/\s+/).filter((name) => isReadOnly({ name, annotations } as never)).join(" ");
}

Deno.test("without annotations, a name that plainly reads is called", () => {
  const names = "get_user listIssues search slack_list_channels find-text get_merge_request " +
    "get_commit tavily_search query_metrics describe.table getHTTPStatus";
  assert.equal(called(names), names);
});

Deno.test("without annotations, any doubt switches a tool off", () => {
  const names = `search_and_replace mark_notification_as_read get_or_create_user search_replace
    mark_read delete_list save_search rebuild_search_index list_push git_fetch query query_sql
    list_sort query_run fetch_then_store unlock_view shred_list echo think add run_search getAndDelete a_b_get_user
    query_execute list_item_archive search_index_refresh forget_search_history acquire_read_lock`;
  assert.equal(called(names), "");
  assert.ok(
    !isReadOnly({ name: "get_next_job", description: "Removes the next job and returns it" }),
  );
});

Deno.test("without annotations, a description or a choice of action that writes switches a tool off", () => {
  assert.equal(called("query_mutate"), "");
  assert.ok(!isReadOnly({ name: "get_user", description: "Permanently deletes the user" }));
  const reads = (properties, more = {}) =>
    isReadOnly({
      name: "query_records",
      inputSchema: { properties, $defs: { Verb: { enum: ["list", "purge_all"] } } },
      ...more,
    });
  const deleting = { action: { enum: ["list", "delete"] } };
  assert.ok(!reads(deleting));
  assert.ok(!reads({ httpMethod: { enum: ["GET", "POST"] } }));
  assert.ok(!reads({ op: { oneOf: [{ const: "get" }, { const: "set" }] } }));
  assert.ok(!reads({ mode: { anyOf: [{ $ref: "#/$defs/Verb" }, { type: "null" }] } }));
  assert.ok(reads({ action: { enum: ["list", "count"] }, event: { enum: ["create", "delete"] } }));
  assert.ok(reads(deleting, { annotations: { readOnlyHint: true } }));
});

Deno.test("readOnlyHint is believed unless the name plainly writes", () => {
  const reading = "add add_numbers echo run_query get_workspace_update deploy_logs_get think " +
    "get_start_time list_change_requests get_invite order_status track_order check_for_update";
  assert.equal(called(reading, { readOnlyHint: true }), reading);
  const writing = `communication_email_send delete_list add_comment slack_post_message resend_invite
    get_or_create_user search_and_replace search_index_delete board_list_update update_status
    validate_and_save`;
  assert.equal(called(writing, { readOnlyHint: true }), "");
});

Deno.test("an annotation that denies or garbles read-only is obeyed", () => {
  for (
    const hints of [{ readOnlyHint: false }, { readOnlyHint: "true" }, { destructiveHint: true }]
  ) {
    assert.equal(called("get_user", hints), "");
  }
});

Deno.test("on real tools, the name rule alone hardly ever contradicts the author", {
  ignore: noData,
}, () => {
  const tools = dataFiles("servers").flatMap((file) => readData("servers", file).tools);
  const declaring = (hint: boolean) =>
    tools.filter((tool) => tool.annotations?.readOnlyHint === hint);
  const byName = (tool: { name: string; description: string }) =>
    isReadOnly({ name: tool.name, description: tool.description });
  const wronglyCalled = declaring(false).filter(byName).map(({ name }) => name);
  assert.ok(wronglyCalled.length < 0.02 * declaring(false).length, wronglyCalled.join(" "));
  assert.ok(declaring(true).filter(isReadOnly).length > 0.97 * declaring(true).length);
});

Deno.test("a choice that writes is found at any depth, and however it is offered", () => {
  const choice = { enum: ["list", "delete"] };
  const holding = (properties) => ({ type: "object", properties });
  const reads = (inputSchema) => isReadOnly({ name: "fetch_records", inputSchema });
  for (
    const schema of [
      { ...holding({ params: { $ref: "#/$defs/P" } }), $defs: { P: holding({ method: choice }) } },
      holding({ steps: { type: "array", items: holding({ op: choice }) } }),
      { oneOf: [holding({ action: { const: "list" } }), holding({ action: { const: "delete" } })] },
      holding({ operation_type: choice }),
      holding({ actions: { type: "array", items: choice } }),
      holding({ strategy: { enum: ["report", "delete_all"] } }),
      holding({ method: { type: "string", default: "POST" } }),
      {
        ...holding({ action: { $ref: "#/$defs/A" } }),
        $defs: { A: { anyOf: [{ $ref: "#/$defs/A" }, { oneOf: [{ const: "delete" }] }] } },
      },
      ...["bulk_delete", "force-remove", "archive", "merge", "post_reply"].map((member) =>
        holding({ action: { enum: ["list", member] } })
      ),
      { $ref: "#/components/P", components: { P: holding({ action: choice }) } },
      { ...holding({ action: { $ref: "#a" } }), $defs: { A: { $anchor: "a", ...choice } } },
      holding({ action: { type: "string", examples: ["delete"] } }),
      holding({ action: { type: "string", pattern: "^(list|delete)$" } }),
      ...["One of: delete, list", "either list or remove", "e.g. 'purge'"].map((description) =>
        holding({ action: { type: "string", description } })
      ),
    ]
  ) assert.ok(!reads(schema), JSON.stringify(schema));
  assert.ok(
    reads(holding({ filter: holding({ event_type: choice, method: { default: "GET" } }) })),
  );
  assert.ok(reads(holding({ action: { enum: ["get_change_log", "order_status"] } })));
  assert.ok(reads(holding({ mode: { description: "Set the mode to fast or exact" } })));
  assert.ok(reads(holding({ mode: { enum: ["new", "all"], description: "New, or update all" } })));
});

Deno.test("a verb that writes is known in a description by any ending, and before a name's noun", () => {
  const reads = (description, name = "get_ticket") => isReadOnly({ name, description });
  for (const verb of ["Modifies", "Publishes", "Applies", "Archives", "This tool deletes"]) {
    assert.ok(!reads(`${verb} the ticket`), verb);
  }
  assert.ok(reads("Order history of the ticket"));
  assert.ok(reads("Searches tickets", "search_list_items"));
  assert.ok(reads("Lists channels", "slack_list_channels"));
  assert.ok(!reads("Frobnicates an item", "frobnicate_list_item"));
  assert.equal(called("setup_search_index populate_lookup_table alter_view_definition"), "");
});

Deno.test("a description settles that a late word of a name is its verb", () => {
  const reads = (name, description) => isReadOnly({ name, description });
  assert.ok(reads("memory_bank_read", "Read a file"));
  assert.ok(reads("todo_list", "Lists the todos"));
  assert.ok(!reads("todo_list", "The todos"));
  assert.ok(!reads("mail_mark_read", "Read it"));
  assert.ok(!reads("git_fetch", "Fetch from a remote"));
});
