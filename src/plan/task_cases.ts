import { asObject, type JsonObject } from "../common/json.ts";
import type { Case } from "../engine/model/case.ts";
import { CHECKS } from "../engine/model/catalog.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import type { TaskExpectation } from "../engine/model/expectation.ts";
import { TASKS_EXTENSION } from "../protocol/capabilities.ts";
import { META } from "../protocol/era.ts";
import { runsToolsAsTasks, taskSupportOf } from "../protocol/tasks.ts";
import { since } from "../protocol/versions.ts";
import { type Planner, REFUSED } from "./planner.ts";
import { UNKNOWN_NAME } from "./tool_cases.ts";

/** The cases of a server that has tasks. `calls` are valid calls to borrow, the safest first. */
export function taskCases(planner: Planner, calls: Case[]): (Case | false | undefined)[] {
  const { era, snapshot: { capabilities, tools } } = planner;
  const make = (
    name: string,
    check: TaskExpectation["check"],
    body: JsonObject,
    delivery?: Delivery,
  ): Case => ({
    ...planner.case(name, body, { kind: "task", check }, delivery),
    description: `Checks that ${CHECKS[check]}.`,
  });
  const unknown = (method: string): Case =>
    make(
      `${method} unknown task${REFUSED}`,
      "task.unknown",
      planner.request(method, { taskId: UNKNOWN_NAME }),
    );

  if (era.typesResults) {
    if (!asObject(capabilities.extensions)[TASKS_EXTENSION]) return [];
    const params = { taskId: UNKNOWN_NAME, _meta: { [META.clientCapabilities]: {} } };
    return [
      Boolean(planner.client.capabilities.extensions) && unknown("tasks/get"),
      make(
        `tasks/get without the extension${REFUSED}`,
        "task.capability",
        planner.request("tasks/get", params),
      ),
    ];
  }
  if (!since(era.version, "2025-11-25")) return [];

  /** A valid call of a tool with such support for tasks. It keeps its guard and its bindings. */
  const borrowed = (
    name: string,
    check: TaskExpectation["check"],
    supports: string[],
    task?: JsonObject,
  ): Case | undefined => {
    const names = new Set(
      tools.flatMap((it) => supports.includes(String(taskSupportOf(it))) ? it.name : []),
    );
    const call = calls.find(({ delivery }) => delivery.tool && names.has(delivery.tool.name));
    if (!call) return undefined;
    const body = planner.request("tools/call", { ...asObject(asObject(call.body).params), task });
    return { ...make(name, check, body, { ...call.delivery, plain: true }), shared: call.shared };
  };
  if (!runsToolsAsTasks(capabilities)) {
    const supports = ["optional", "required"];
    const made = borrowed("tools/call as an undeclared task", "task.declared", supports, {});
    // A correct server ignores `task`, and carries the call out.
    return [made?.delivery.tool?.permit === "read-only" && made];
  }
  const { list, cancel } = asObject(capabilities.tasks);
  return [
    borrowed(`task-only tool called plainly${REFUSED}`, "task.required", ["required"]),
    make(
      "tools/list with a task parameter",
      "task.ignored",
      planner.request("tools/list", { task: {} }),
    ),
    unknown("tasks/get"),
    unknown("tasks/result"),
    Boolean(cancel) && unknown("tasks/cancel"),
    Boolean(list) &&
    make(
      `tasks/list unknown cursor${REFUSED}`,
      "task.unknown",
      planner.request("tasks/list", { cursor: UNKNOWN_NAME }),
    ),
  ];
}
