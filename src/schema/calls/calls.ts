import { getOwn, type Json, type JsonObject, setOwn } from "../../common/json.ts";
import { counted } from "../../common/text.ts";
import { namesIn, propertySchema } from "../read/alternatives.ts";
import { Arguments, type Call, validCall } from "./arguments.ts";
import { type BaseCalls, breaksOnly, Constraints } from "./constraints.ts";
import { readSchema } from "../read/document.ts";
import { partsOf, withPart } from "../sample/sample.ts";
import { propertyOf } from "../sample/fields.ts";
import { Safety } from "../sample/safety.ts";
import { Sampler } from "../sample/sampler.ts";
import { isNothing } from "../read/schema.ts";
import type { CallOptions, Calls, Compile } from "../types.ts";
import { wrongTypeFor } from "./wrong_type.ts";

/** The most attributes of one tool that get cases of their own. */
const MOST_ATTRIBUTES = 300;

/** Every call for one input schema, each proved. Never throws, and takes bounded time. */
export function callsFor(schema: Json | undefined, options: CallOptions, compile: Compile): Calls {
  const root = readSchema(schema);
  const calls: Calls = {
    values: {},
    optionals: [],
    edges: [],
    missingRequired: [],
    wrongTypes: [],
    violations: [],
    leftOut: [],
  };
  const tool = new Arguments(
    root,
    options.given,
    options.keepsGiven ?? false,
    new Sampler(compile, new Safety(options.readOnly ?? false, options.about ?? "")),
  );
  const bare = tool.bare();
  if (typeof bare === "string") return { ...calls, unusable: bare };
  // A tool may work only with an optional value that the user knows, such as a folder.
  const control = tool.withGiven(bare);
  const lacks = [...partsOf(control.sample).keys()].filter((it) => !partsOf(bare.sample).has(it));
  if (lacks.length > 0) calls.bare = { args: bare.sample.value as JsonObject, lacks };

  const bases = findBaseCalls(tool, control, bare, calls);
  addValidCalls(tool, control, bases, calls);
  if (!options.optionalVariants) calls.optionals = [];
  if (options.missingRequired) addMissingRequired(tool, control, bases, calls);
  if (options.wrongTypes) addWrongTypes(tool, control, bases, calls);
  const constraints = new Constraints(tool, control, bases, calls.leftOut);
  if (options.edges) calls.edges = constraints.edges();
  if (options.violations) calls.violations = constraints.violations();
  return calls;
}

/** For each attribute, in schema order, the simplest valid call that holds it. */
function findBaseCalls(tool: Arguments, control: Call, bare: Call, calls: Calls): BaseCalls {
  const { leftOut } = calls;
  const { safety } = tool.sampler;
  calls.restricted =
    safety.overridden(control.flat).some((it) => !control.flat.required?.includes(it)) || undefined;
  const names = [...new Set([...tool.flats.flatMap(namesIn), ...Object.keys(tool.given)])];
  const bases: BaseCalls = new Map();
  for (const name of names.slice(0, MOST_ATTRIBUTES)) {
    if (tool.flats.every((flat) => isNothing(flat.properties?.get(name)))) continue;
    const what = `optional '${name}'`;
    const isWithheld = !partsOf(control.sample).has(name) && !tool.isGiven(name) &&
      tool.flats.some((flat) => safety.withholds(propertyOf(flat, name)));
    const beside = (call: Call): Call | undefined =>
      partsOf(call.sample).has(name) ? call : tool.sampler.task(() => tool.including(name, call));
    // The schema may forbid an attribute beside one that the user gave.
    const found = isWithheld
      ? undefined
      : beside(control) ?? (control === bare ? undefined : beside(bare));
    const base = found && found !== control ? tool.withGiven(found) : found;
    if (isWithheld || !base && tool.sampler.harm) {
      leftOut.push({ what, why: "harm" });
      calls.restricted = true;
    } else if (!base) {
      const { obstacle } = tool.sampler;
      leftOut.push({ what: obstacle ? `${what} (${obstacle})` : what, why: "unproved" });
    } else if (tool.dropsGiven(base, control)) leftOut.push({ what, why: "given" });
    else bases.set(name, base);
  }
  if (names.length > MOST_ATTRIBUTES) {
    const what = `the last ${counted(names.length - MOST_ATTRIBUTES, "attribute")}`;
    leftOut.push({ what, why: "budget" });
  }
  return bases;
}

function addValidCalls(tool: Arguments, control: Call, bases: BaseCalls, calls: Calls): void {
  calls.control = validCall(control.sample);
  const all = tool.merged(control, [...bases.values()].filter((base) => base !== control));
  const everything = validCall(all, control);
  if (everything.varies.length > 0) calls.everything = everything;
  calls.values = { ...everything.args };
  bases.forEach(({ sample }, attribute) => {
    if (sample === control.sample) return;
    if (!Object.hasOwn(calls.values, attribute)) {
      setOwn(calls.values, attribute, partsOf(sample).get(attribute)!.value);
    }
    const { args, varies, invented } = validCall(sample, control);
    const repeats = partsOf(sample).size === partsOf(all).size &&
      Object.keys(args).every((name) => args[name] === getOwn(everything.args, name));
    if (!repeats || calls.restricted) calls.optionals.push({ args, varies, invented, attribute });
  });
}

function addMissingRequired(tool: Arguments, control: Call, bases: BaseCalls, calls: Calls): void {
  for (const name of control.flat.required ?? []) {
    if (!bases.has(name)) continue;
    const args = withPart(control.sample, name, undefined).value as JsonObject;
    const [path, label] = [[name], `missing required '${name}'`];
    if (tool.sampler.safety.hasHarmfulDefault(propertyOf(control.flat, name))) {
      calls.leftOut.push({ what: label, why: "harm" });
      continue;
    }
    const violations = tool.isPlain ? undefined : tool.sampler.task(() => tool.judge(args));
    if (tool.isPlain || breaksOnly(violations, ["required"], path)) {
      calls.missingRequired.push({ args, keyword: "required", path, label });
    } else if (violations?.length !== 0) calls.leftOut.push({ what: label, why: "unproved" });
  }
}

function addWrongTypes(tool: Arguments, control: Call, bases: BaseCalls, calls: Calls): void {
  const required = new Set(control.flat.required);
  bases.forEach((base, name) => {
    const value = wrongTypeFor(propertySchema(base.flat, name), name);
    if (value === undefined) return;
    const args = { ...base.sample.value as JsonObject, [name]: value };
    const path = [name];
    const label = `wrong type for ${required.has(name) ? "required" : "optional"} '${name}'`;
    const [{ safety }, field] = [tool.sampler, propertyOf(base.flat, name)];
    if (safety.hasHarmfulDefault(field) || safety.harmIn(value, field)) {
      calls.leftOut.push({ what: label, why: "harm" });
    } else if (
      breaksOnly(tool.sampler.task(() => tool.judge(args, name)), ["type", "enum"], path)
    ) {
      calls.wrongTypes.push({ args, keyword: "type", path, label });
    } else calls.leftOut.push({ what: label, why: "unproved" });
  });
}
