import type {
  Expectation,
  ListingExpectation,
  Subject,
  SuccessExpectation,
} from "../engine/model/expectation.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import type { ToolPermit } from "../engine/model/permit.ts";
import { accessTo } from "../engine/model/access.ts";
import { isReadOnly } from "../engine/wording/read_only.ts";
import { Failure } from "../common/failure.ts";
import { asObject, asString, getOwn, isObject, type JsonObject } from "../common/json.ts";
import { quotedNames } from "../common/text.ts";
import { readMirrors } from "../protocol/mirrored_headers.ts";
import { type Named, offers } from "../protocol/snapshot.ts";
import type { Calls, InvalidCall, ValidCall } from "../schema/types.ts";
import { matchGlobs } from "./globs.ts";
import { toolsListing } from "./listing_findings.ts";
import { folder, label, type Planner, REFUSED } from "./planner.ts";
import { type Case, casesIn, type Folder } from "../engine/model/case.ts";
import { resultRules } from "./result_rules.ts";
import { type ToolCalls, toolCalls } from "./tool_calls.ts";
import { unusualCalls } from "./unusual_calls.ts";
import { AS_TASK, runsToolsAsTasks, taskSupportOf } from "../protocol/tasks.ts";

/** A name that no server has. */
export const UNKNOWN_NAME = "mcp2postman_no_such_name";

const REQUIRED_ONLY = "required attributes only";

/** The folder "01 Tools". */
export function toolsFolder(planner: Planner): Folder | undefined {
  const { options, coverage } = planner;
  const { tools } = planner.snapshot;
  const names = tools.map(({ name }) => name);
  const included = matchGlobs(options.includeTools, names, "--include-tool");
  const excluded = matchGlobs(options.excludeTools, names, "--exclude-tool");
  const allowed = matchGlobs(options.allowTools, names, "--allow-tool");
  if (!offers(planner.snapshot, "tools")) return undefined;
  const selected = tools.filter(({ name }) =>
    (included.size === 0 || included.has(name)) && !excluded.has(name)
  );
  if (selected.length === 0 && included.size > 0) {
    throw new Failure("usage", "--exclude-tool leaves out every tool that --include-tool picks.");
  }

  const findings: Pick<ListingExpectation, "unusable" | "readers"> = {};
  const listing = toolsListing(planner, selected);
  const folders = selected.map((tool) => {
    const passesForReader = isReadOnly(tool);
    const calls = toolCalls(tool, passesForReader, planner, allowed.has(tool.name));
    const readOnly = passesForReader && !calls.control?.writes;
    const unswitched = allowed.has(tool.name) ? "allowed" : "allowWrites";
    const permit = readOnly && !allowed.has(tool.name) ? "read-only" : unswitched;
    if (accessTo({ name: tool.name, permit }, options.allowWrites) === "switched-off") {
      coverage.switchedOff.push(tool.name);
    }
    return toolFolder(tool, calls, permit, readOnly, planner);
  });
  coverage.tools = selected.length;

  const callable = folders.map((it) => casesIn(it.items)[0]!.delivery)
    .flatMap(({ skip, tool }) => skip ? [] : tool!);
  if (callable.length === 0) findings.unusable = selected.length > 0 || undefined;
  else if (callable.every(({ permit }) => permit !== "allowed")) {
    findings.readers = callable.flatMap(({ name, permit }) => permit === "read-only" ? name : []);
  }
  Object.assign(listing.expect, findings);
  return folder({ name: "01 Tools" }, [
    listing,
    ...folders,
    options.protocolTests && planner.case(
      `tools/call unknown tool${REFUSED}`,
      planner.request("tools/call", { name: UNKNOWN_NAME, arguments: {} }),
      { kind: "unknown", subject: { kind: "tool", name: UNKNOWN_NAME } },
    ),
    callable.length > 0 &&
    planner.case("some tool gave a real answer", planner.request(planner.era.idleMethod), {
      kind: "coverage",
    }),
  ]);
}

function toolFolder(
  tool: Named,
  calls: ToolCalls,
  permit: ToolPermit["permit"],
  readOnly: boolean,
  planner: Planner,
): Folder {
  const subject: Subject = { kind: "tool", name: tool.name };
  const title = label(tool.name);
  for (const { what, why } of calls.leftOut) planner.leaveOut(subject, what, why);
  if (!calls.control) planner.leaveOut(subject, `every case, as ${calls.unusable}`, "unusable");
  const delivery = { tool: { name: tool.name, permit }, ...deliveryOf(tool, calls, planner) };

  const writing: Delivery = { ...delivery, tool: { name: tool.name, permit: "allowWrites" } };

  const make = (
    what: string,
    args: JsonObject | undefined,
    expect: Expectation,
    writes = false,
    like = args,
  ): Case => {
    const body = planner.request("tools/call", { name: tool.name, arguments: args });
    const [own, given] = [writes ? writing : delivery, like && calls.given.get(like)];
    const made = planner.case(
      `${title} - ${what}`,
      body,
      expect,
      given ? { ...own, ...given } : own,
    );
    made.shared = calls.values;
    return made;
  };
  const invalid = ({ args, keyword, path, label: what }: InvalidCall): Case =>
    make(label(what) + REFUSED, args, {
      kind: "rejection",
      subject,
      rule: keyword,
      path,
    });
  const valid = validCalls(tool, calls, readOnly, planner).map((
    { what, args, writes, ...expect },
  ) => make(`valid, ${label(what)}`, args, { kind: "success", subject, ...expect }, writes));

  const mayBeTask = !planner.era.typesResults && taskSupportOf(tool) === "optional" &&
    runsToolsAsTasks(planner.snapshot.capabilities);
  if (mayBeTask && calls.control) {
    const outputSchema = isObject(tool.outputSchema) ? tool.outputSchema : undefined;
    const expect = { kind: "success", subject, outputSchema } as const;
    const asTask = make("valid, as a task", calls.control.args, expect, calls.control.writes);
    asObject(asObject(asTask.body).params).task = AS_TASK;
    valid.push(asTask);
  }

  const tried = readOnly && !delivery.skip && planner.options.constraintTests
    ? unusualCalls(tool.inputSchema, calls, planner.compile)
    : [];
  for (const { what, args, check, like } of tried) {
    valid.push(
      make(`valid, ${label(what)}`, args, { kind: "unusual", subject, check }, false, like),
    );
  }

  const description = [asString(tool.title), asString(tool.description)].filter(Boolean);
  return folder(
    {
      name: `tool: ${title}`,
      description: description.join("\n\n") || undefined,
      tool: { name: tool.name },
    },
    [
      folder({ name: "valid" }, valid),
      folder({ name: `missing required${REFUSED}` }, calls.missingRequired.map(invalid)),
      folder({ name: `wrong type${REFUSED}` }, calls.wrongTypes.map(invalid)),
      folder({ name: `constraints${REFUSED}` }, calls.violations.map(invalid)),
    ],
  )!;
}

type PlannedCall =
  & { what: string; args: JsonObject; writes?: boolean }
  & Omit<SuccessExpectation, "kind" | "subject">;

/** The control first, and each call after the simpler ones that could explain its refusal. */
function validCalls(
  tool: Named,
  calls: Calls,
  readOnly: boolean,
  { options }: Planner,
): PlannedCall[] {
  const { control, bare, everything } = calls;
  const outputSchema = isObject(tool.outputSchema) ? tool.outputSchema : undefined;
  const varied = (what: string, { args, varies, invented, writes }: ValidCall): PlannedCall => ({
    what,
    args,
    writes,
    varies,
    adds: varies.some((name) => !Object.hasOwn(control!.args, name)) || undefined,
    invented: invented || undefined,
    outputSchema,
  });
  const isGiven = Object.keys(getOwn(options.values?.tools ?? {}, tool.name) ?? {}).length > 0;
  const simplest = bare ? withOptional(bare.lacks) : REQUIRED_ONLY;
  const planned: PlannedCall[] = [{
    what: everything || !control || calls.restricted ? simplest : "all attributes",
    args: control?.args ?? {},
    control: true,
    results: resultRules(tool, options.hosts),
    // Values can mend the refusal of any call that has attributes, until the user has given them.
    invented: (isGiven ? control?.invented : Object.keys(calls.values).length > 0) || undefined,
    outputSchema,
  }];
  if (bare && readOnly) planned.push({ what: REQUIRED_ONLY, ...bare, outputSchema });
  for (const call of calls.optionals) planned.push(varied(withOptional([call.attribute]), call));
  if (everything) {
    // Values that were each accepted alone are not to blame when they are refused together.
    const triedAlone = options.optionalVariants && calls.optionals.length > 0;
    const invented = everything.invented && !triedAlone;
    planned.push(varied("all attributes", { ...everything, invented }));
  }
  for (const edge of calls.edges) {
    // What became of an attribute's other values does not explain a refused null.
    const varies = edge.varies.filter((name) => edge.args[name] !== null);
    planned.push({ ...varied(edge.label, { ...edge, varies }), edge: true });
  }
  return planned;
}

function withOptional(attributes: string[]): string {
  return `required + optional ${quotedNames(attributes)}`;
}

function deliveryOf(tool: Named, calls: Calls, planner: Planner): Delivery {
  if (!calls.control) return { skip: `no valid call can be made, as ${calls.unusable}` };
  if (!isObject(tool.inputSchema)) return { skip: "the tool has no inputSchema to call it by" };
  return toolDelivery(tool, planner);
}

/** What any call to a tool is sent with, or why none can be. */
export function toolDelivery(tool: Named, { era }: Planner): Delivery {
  if (!era.mirrorsHeaders) return {};
  const { mirrors, problems } = readMirrors(tool.inputSchema);
  if (problems.length > 0) return { skip: `the tool is invalid: ${problems[0]}` };
  return mirrors.length > 0 ? { mirrors } : {};
}
