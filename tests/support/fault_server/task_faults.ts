/** Servers that run their tool `get_media` as a task. */
import { asObject, type JsonObject } from "../../../src/common/json.ts";
import { toolError } from "./catalog.ts";
import { answer, declaredIn, form, lacks } from "./input_faults.ts";
import { fails, type Fault, LEGACY, MODERN, type Scenario, scenario, warns } from "./scenario.ts";
import type { Around, Call, Reply } from "./server.ts";
import { before, change, edit, event, stream, success, type When } from "./twists.ts";

const EXTENSION = "io.modelcontextprotocol/tasks";
const RELATED = "io.modelcontextprotocol/related-task";
const TIME = "2025-01-15T12:00:00Z";

interface Job {
  taskId: string;
  status: string;
  result: JsonObject;
  polls: number;
  token?: JsonObject[string];
  answers: number;
}

interface Running {
  support?: "required" | "optional";
  declares?: boolean;
  id?(count: number): string;
  /** Modern: what the task asks for, one after the other. */
  asks?: [key: string, request: JsonObject][];
  /** Legacy: `tasks/result` does not wait. */
  hasty?: boolean;
  /** Legacy: the token of the progress that comes with a poll, if any does. */
  progress?(job: Job, wasFinal: boolean): JsonObject[string];
}

/** A correct receiver of tasks in either era. A task ends at its second poll. */
function running(how: Running = {}): Partial<Scenario> & { around: Around[] } {
  const { support = "required", declares = true, asks = [] } = how;
  const jobs = new Map<unknown, Job>();
  let count = 0;
  const stateOf = ({ taskId, status }: Job, { era }: Call) => ({
    taskId,
    status,
    createdAt: TIME,
    lastUpdatedAt: TIME,
    ...era === "modern"
      ? { resultType: "complete", ttlMs: null, pollIntervalMs: 10 }
      : { ttl: 1000, pollInterval: 10 },
  });
  const refuse = (call: Call, code: number) =>
    answer(call, { error: { code, message: "No such task, or not now" } });
  const mayHaveTasks = (call: Call) => Boolean(asObject(declaredIn(call).extensions)[EXTENSION]);

  const create = change(success("tools/call", "get_media"), (reply, call) => {
    const isModern = call.era === "modern";
    if (isModern ? !mayHaveTasks(call) : !call.params.task) {
      if (support === "optional") return {};
      return isModern ? lacks(call, { extensions: { [EXTENSION]: {} } }) : refuse(call, -32601);
    }
    const job: Job = {
      taskId: how.id?.(++count) ?? `task-${++count}`,
      status: "working",
      result: asObject(asObject(reply.body).result),
      polls: 0,
      token: asObject(call.params._meta).progressToken,
      answers: 0,
    };
    jobs.set(job.taskId, job);
    const task = stateOf(job, call);
    return answer(call, { result: isModern ? { ...task, resultType: "task" } : { task } });
  });

  const serve = (call: Call): Reply => {
    const { era, message: { method }, params } = call;
    const give = (result: JsonObject) => answer(call, { result });
    if (era === "modern" && !mayHaveTasks(call)) {
      return lacks(call, { extensions: { [EXTENSION]: {} } });
    }
    if (method === "tasks/list") {
      const all = [...jobs.values()].map((job) => stateOf(job, call));
      if (params.cursor === undefined) return give({ tasks: [], nextCursor: "rest" });
      return params.cursor === "rest" ? give({ tasks: all }) : refuse(call, -32602);
    }
    const job = jobs.get(params.taskId);
    if (!job) return refuse(call, -32602);
    if (era === "modern" && call.headers.get("Mcp-Name") !== job.taskId) {
      return refuse(call, -32020);
    }
    const wasFinal = job.status === "completed" || job.status === "cancelled";
    if (method === "tasks/update") job.answers++;
    if (method === "tasks/cancel" && !wasFinal) job.status = "cancelled";
    if (method === "tasks/update" || method === "tasks/cancel") {
      if (era === "modern") return give({ resultType: "complete" });
      return wasFinal ? refuse(call, -32602) : give(stateOf(job, call));
    }
    if (method === "tasks/result") {
      if (!how.hasty) job.status = "completed";
      return give({ ...job.result, _meta: { [RELATED]: { taskId: job.taskId } } });
    }
    const asked = asks[job.answers];
    if (!wasFinal && ++job.polls > 1) job.status = asked ? "input_required" : "completed";
    const details = era === "legacy"
      ? {}
      : job.status === "completed"
      ? { result: job.result }
      : job.status === "input_required" && { inputRequests: Object.fromEntries([asked!]) };
    const reply = give({ ...stateOf(job, call), ...details });
    const progressToken = how.progress?.(job, wasFinal);
    if (progressToken === undefined) return reply;
    const progress = {
      jsonrpc: "2.0",
      method: "notifications/progress",
      params: { progressToken, progress: ++count },
    };
    const headers = new Headers({ "Content-Type": "text/event-stream" });
    return { ...reply, headers, body: event(progress) + event(reply.body) };
  };

  const declare = [
    edit(success("server/discover"), { "result.capabilities.extensions": { [EXTENSION]: {} } }),
    edit(success("initialize"), {
      "result.capabilities.tasks": { list: {}, cancel: {}, requests: { tools: { call: {} } } },
    }),
  ];
  return {
    fromTheStart: true,
    publish: { "tools.get_media.execution": { taskSupport: support } },
    flags: ["--include-tool", "get_media", "--no-resources", "--no-prompts", "--timeout", "5"],
    around: [
      ...declares ? declare : [],
      create,
      (call, next) => String(call.message.method).startsWith("tasks/") ? serve(call) : next(),
    ],
  };
}

/** A correct receiver behind these twists. */
function twisted(how: Running, ...outer: Around[]): Partial<Scenario> {
  const correct = running(how);
  return { ...correct, around: [...outer, ...correct.around] };
}

const resultIn = (reply: Reply) => asObject(asObject(reply.body).result);
const of = (method: string, status?: string): When => (call, reply) =>
  success(method)(call, reply) && (!status || resultIn(reply).status === status);
const refused = (method: string, known = false): When => ({ message, params }, reply) =>
  message.method === method && "error" in asObject(reply.body) &&
  String(params.taskId).startsWith("task-") === known;
const created: When = (call, reply) =>
  success("tools/call")(call, reply) && !resultIn(reply).content;
const replaced = (when: When, outcome: JsonObject, status?: number) =>
  change(when, (_, call) => answer(call, outcome, status));
const plainCall: When = ({ message, params }) =>
  message.method === "tools/call" && params.name === "get_media" && !params.task;

/** Once the tasks have been listed, the next one that is looked at is working again. */
function reviving(): Around {
  let previous: unknown;
  return edit(({ message: { method } }) => {
    const follows = previous === "tasks/list";
    previous = method;
    return follows && method === "tasks/get";
  }, { "result.status": "working" });
}

/** A cancelled task is completed when it is looked at a second time. */
function completingLater(): Around {
  const seen = new Set<unknown>();
  return edit(
    (call, reply) =>
      of("tasks/get", "cancelled")(call, reply) && seen.size === seen.add(call.params.taskId).size,
    { "result.status": "completed" },
  );
}

/** Faults of the core tasks of 2025-11-25, and of the extension of 2026-07-28. */
export const TASK_FAULTS: Fault[] = [
  fails(
    "call.accepted",
    "a task-only tool of a server without tasks",
    LEGACY,
    twisted(
      { declares: false },
      replaced(({ params }) => params.name === "get_media", {
        error: { code: -32601, message: "Needs a task" },
      }),
    ),
  ),
  fails(
    "task.declared",
    "tasks without the capability",
    LEGACY,
    twisted({ declares: false, support: "optional" }),
  ),
  fails(
    "task.required",
    "a task-only tool takes a plain call",
    LEGACY,
    twisted({}, replaced(plainCall, { result: { content: [] } })),
  ),
  warns(
    "task.required",
    "the plain call gets isError",
    LEGACY,
    twisted({}, replaced(plainCall, { result: toolError("Needs a task") })),
  ),
  fails(
    "task.ignored",
    "a task parameter breaks a listing",
    LEGACY,
    twisted(
      {},
      replaced(({ message, params }) => message.method === "tools/list" && !!params.task, {
        error: { code: -32602, message: "Unexpected task" },
      }),
    ),
  ),
  fails(
    "task.status",
    "a task begins by requiring input",
    LEGACY,
    twisted({}, edit(created, { "result.task.status": "input_required" })),
  ),
  fails(
    "task.shape",
    "a call as a task gets a plain result",
    LEGACY,
    twisted({}, replaced(created, { result: { content: [] } })),
  ),
  fails(
    "task.related",
    "a request does not name its task",
    // It asks any client, and takes no response.
    { also: ["input.undeclared", "input.response"] },
    LEGACY,
    twisted(
      {},
      stream(
        of("tasks/result"),
        (message) => event({ jsonrpc: "2.0", id: crypto.randomUUID(), ...form() }) + event(message),
      ),
    ),
  ),
  fails("task.id", "every task has one id", twisted({ id: () => "task-1" })),
  fails(
    "task.status",
    "a task's id is a number",
    LEGACY,
    twisted({}, edit(created, { "result.task.taskId": 7 })),
  ),
  fails("task.status", "a completed task works again", LEGACY, twisted({}, reviving())),
  fails(
    "task.shape",
    "a task lacks lastUpdatedAt",
    twisted({}, edit(of("tasks/get"), { "result.lastUpdatedAt": undefined })),
  ),
  fails("task.result", "tasks/result does not wait", LEGACY, twisted({ hasty: true })),
  fails(
    "task.result",
    "a completed task gives an error",
    LEGACY,
    { also: ["call.accepted"] },
    twisted({}, replaced(of("tasks/result"), { error: { code: -32603, message: "Lost" } })),
  ),
  fails(
    "result.shape",
    "a task's result is no tool result",
    LEGACY,
    twisted({}, edit(of("tasks/result"), { "result.content": "done" })),
  ),
  fails(
    "task.related",
    "a result does not name its task",
    LEGACY,
    twisted({}, edit(of("tasks/result"), { "result._meta": undefined })),
  ),
  warns(
    "task.related",
    "related-task outranks taskId",
    LEGACY,
    twisted(
      {},
      before(({ params }) => {
        params.taskId = asObject(asObject(params._meta)[RELATED]).taskId ?? params.taskId;
      }),
    ),
  ),
  fails(
    "task.list",
    "tasks/list has more, but no cursor",
    LEGACY,
    twisted({}, change(of("tasks/list"), (_, call) => answer(call, { result: { tasks: [] } }))),
  ),
  fails(
    "task.cancel",
    "a cancelled task completes after all",
    LEGACY,
    twisted({}, completingLater()),
  ),
  fails(
    "task.cancel",
    "a cancelled task is still working",
    LEGACY,
    twisted({}, edit(of("tasks/cancel"), { "result.status": "working" })),
  ),
  fails(
    "task.cancel",
    "a task that has ended can be cancelled",
    LEGACY,
    twisted({}, replaced(refused("tasks/cancel", true), { result: {} })),
  ),
  fails(
    "task.unknown",
    "an unknown task is an internal error",
    twisted(
      {},
      change(
        (call, reply) => refused("tasks/get")(call, reply) && reply.status === 200,
        (_, call) => answer(call, { error: { code: -32603, message: "Oops" } }),
      ),
    ),
  ),
  fails(
    "task.unknown",
    "an unknown cursor is taken",
    LEGACY,
    twisted({}, replaced(refused("tasks/list"), { result: { tasks: [] } })),
  ),
  fails("task.progress", "a task's progress has its id for a token", LEGACY, {
    also: ["progress.token"],
  }, twisted({ progress: (job, wasFinal) => wasFinal ? undefined : job.taskId })),
  fails(
    "task.progress",
    "progress goes on after the end",
    LEGACY,
    twisted({ progress: (job) => job.token }),
  ),
  fails(
    "input.undeclared",
    "a task for a client without the extension",
    MODERN,
    twisted(
      {},
      before((call) => {
        if (call.params.name === "get_media") declaredIn(call).extensions = { [EXTENSION]: {} };
      }),
    ),
  ),
  fails(
    "input.capability",
    "a task-only tool refuses such a client with -32601",
    MODERN,
    twisted(
      {},
      replaced(
        ({ params }, { status }) =>
          params.name === "get_media" && status === 400 && !declaredIn({ params } as Call).roots,
        {
          error: { code: -32601, message: "Only as a task" },
        },
      ),
    ),
  ),
  fails(
    "task.capability",
    "tasks/get serves such a client",
    MODERN,
    twisted(
      {},
      before((call) => {
        if (call.message.method === "tasks/get") declaredIn(call).extensions = { [EXTENSION]: {} };
      }),
    ),
  ),
  fails(
    "task.shape",
    "tasks/get has the resultType of a new task",
    MODERN,
    twisted({}, edit(of("tasks/get"), { "result.resultType": "task" })),
  ),
  fails(
    "task.status",
    "a new task is not readable yet",
    MODERN,
    twisted(
      {},
      replaced(of("tasks/get", "working"), { error: { code: -32602, message: "Not found" } }),
    ),
  ),
  fails(
    "task.status",
    "a completed task has no result",
    MODERN,
    twisted({}, edit(of("tasks/get", "completed"), { "result.result": undefined })),
  ),
  fails(
    "task.result",
    "a task with isError is failed",
    MODERN,
    { also: ["call.accepted"] },
    twisted(
      {},
      edit(of("tasks/get", "completed"), {
        "result.status": "failed",
        "result.result": toolError("No"),
      }),
    ),
  ),
  fails(
    "task.input",
    "one key for two requests",
    MODERN,
    twisted({ asks: [["a", form()], ["a", { method: "roots/list" }]] }),
  ),
  fails(
    "task.shape",
    "tasks/cancel gives the task",
    MODERN,
    twisted({}, edit(of("tasks/cancel"), { "result.status": "cancelled" })),
  ),
];

/** Ways of running tasks that break no rule. */
export const TASK_VARIATIONS: Scenario[] = [
  scenario("a tool that runs only as a task", running()),
  scenario("a tool that may run as a task", running({ support: "optional" })),
  scenario(
    "a task that asks twice",
    MODERN,
    running({ asks: [["a", form()], ["b", { method: "roots/list" }]] }),
  ),
  scenario(
    "a task with progress",
    LEGACY,
    running({ progress: (job, wasFinal) => wasFinal ? undefined : job.token }),
  ),
  scenario(
    "a plain call that gets -32600",
    LEGACY,
    twisted({}, replaced(plainCall, { error: { code: -32600, message: "Needs a task" } })),
  ),
];
