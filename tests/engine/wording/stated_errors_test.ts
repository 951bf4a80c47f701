import assert from "node:assert/strict";
import { statedError } from "../../../src/engine/wording/stated_errors.ts";
import { says } from "../trials.ts";

const states = (text, tool = "get_thing", request = "{}") =>
  statedError(says(text).result, tool, request) !== undefined;

Deno.test("a result that says only that the call failed states an error", () => {
  const texts = [
    "Error: 401 Unauthorized",
    "Request not found",
    "Task 'abc' not found.",
    "Project with id 7 does not exist",
    "❌ Failed to fetch the board: timeout",
    "**Error**: no database is selected",
    "[ERROR] cannot reach the daemon",
    "Error fetching invoices: connect ECONNREFUSED",
    "GitHub API error: Bad credentials",
    "An unexpected error occurred",
    "Search failed: index is closed",
    "sqlite3.OperationalError: no such table: t",
    "Couldn't open the workbook",
    "403 Forbidden",
    "Access denied: outside the allowed folders",
    "Invalid project key: X",
    "No such container",
    "ENOENT: no such file or directory",
    "Traceback (most recent call last):\n  File \"a.py\", line 1\nKeyError: 'x'",
    '{"success":false,"error":"expired","data":null,"elapsed":3}',
    '{"status":"error","message":"Request not found"}',
    '{"error":{"code":404,"message":"gone"}}',
    '{"ok":false,"message":"nope"}',
    "Request failed with status code 403",
    "API key is missing. Set ACME_KEY.",
    "Your token has expired. Please log in again.",
    "Invalid API key",
    "Database connection lost",
    "connect ECONNREFUSED 127.0.0.1:5432",
    "fetch failed",
    "404 Not Found",
    "Error: 500",
    "Error fetching weather data",
    "错误：未授权",
    '{"detail":"Not authenticated"}',
    '{"result":"error","message":"expired"}',
    '{"errors":[{"message":"no"}],"data":null}',
  ];
  assert.deepEqual(texts.filter((text) => !states(text)), []);
  assert.ok(states("Error: 401 Unauthorized", "search_logs"));
  assert.ok(statedError({ content: [], structuredContent: { error: "gone" } }, "t", "{}"));
});

Deno.test("data that mentions errors, and an empty answer, state none", () => {
  const texts = [
    "No files found",
    "No errors: all 12 checks pass",
    "0 errors: clean",
    "Errors: 0",
    "Found 2 matches:\nError: disk full\nError: disk full",
    "Error: disk full\nWarning: slow query",
    "2026-01-05 10:00:01 ERROR: disk full",
    "Error handling in Rust, chapter 9",
    "Error rate is 0.2%",
    "Title: Page not found on Safari",
    "1. Login page not found",
    "- Cannot log in with SSO",
    "Passed: 10, Failed: 2",
    "Unknown Pleasures (1979)",
    "Cannot Stop the Music (1980)\nRating: 4",
    '{"id":7,"status":"error","error":"out of memory"}',
    '{"valid":false,"errors":["line 3"]}',
    '{"success":true,"error":null}',
    '{"status":"ok","errors":[]}',
    '[{"level":"error","message":"x"}]',
    "",
    "Failed: 0\nPassed: 12",
    "Standard error: 0.3",
    "Build failed: 2 of 30 tests",
    "3 failed: test_a, test_b, test_c",
    "Unable to find any items for your query.",
    '{"status":"failed"}',
    '{"error":0,"message":"ok"}',
    '{"id":"j1","name":"nightly","success":false,"error":"disk full"}',
  ];
  assert.deepEqual(texts.filter((text) => states(text)), []);
  assert.ok(!states("Error: disk full", "search_logs"));
  assert.ok(!states("Error: Operation failed", "get_message", '{"type":"error"}'));
  assert.ok(!states("Error: mine", "echo", '{"text":"Error: mine"}'));
});

Deno.test("the no of a tool that judges its input is an answer, unless it was turned away", () => {
  assert.ok(!states('{"success":false,"errors":["line 3: unknown key"]}', "validate_config"));
  assert.ok(!states("Error: unexpected token at line 1", "check_syntax"));
  assert.ok(!states("File does not exist", "file_exists"));
  assert.ok(states("Error: 401 Unauthorized", "validate_config"));
  assert.ok(states("Error: address is required", "validate_address"));
  assert.ok(states("Error: API key is missing", "verify_email"));
  assert.ok(states('{"success":false,"error":"Unauthorized"}', "validate_config"));
});
