import { isObject, type Json, type JsonObject } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { brief, counted, show } from "../common/text.ts";
import type { Named } from "../protocol/snapshot.ts";
import { attributesOf } from "../schema/read/attributes.ts";
import type { Compile } from "../schema/types.ts";
import { givenProblems } from "../schema/validate/given.ts";
import { foreseen, type GivenCall, lateValuesIn, withLateValues } from "./given_call.ts";
import { withHint } from "./receivers.ts";
import type { ValueVariables } from "./variables.ts";

/** The key whose arguments go to every tool that has them. */
export const EVERY_TOOL = "*";

const ANSWER = "$answer";
const ACTIONS = ["accept", "decline", "cancel"];

/** Gathers the calls that the values files give for tools. Each `add` returns what is wrong. */
export class ToolValues {
  private readonly tools: Map<string, Named>;
  private readonly own = new Map<string, GivenCall[]>();
  private forAll: GivenCall = { args: {} };

  constructor(
    tools: Named[],
    private readonly variables: ValueVariables,
    private readonly compile: Compile,
    private readonly warn: (message: string) => void,
  ) {
    this.tools = new Map(tools.toReversed().map((tool) => [tool.name, tool]));
  }

  /** Whether the server has this tool. */
  has(name: string): boolean {
    return this.tools.has(name);
  }

  /** Takes one call, or a list of them, for a tool. */
  add(name: string, written: Json, file: string): string[] {
    const list = Array.isArray(written) ? written : [written];
    if (list.length === 0 || !list.every(isObject)) {
      return [`expected an object of arguments, or a list of them, not ${brief(written)}.`];
    }
    const tool = this.tools.get(name)!;
    const calls = list.map((it) => callOf(this.variables.read(it, name, file), namesOf(tool)));
    const earlier = this.own.get(name) ?? [{ args: {} }];
    // A single call, such as one that holds a key, completes each of the other file's.
    this.own.set(
      name,
      earlier.length > 1 && calls.length > 1
        ? [...earlier, ...calls]
        : earlier.flatMap((before) => calls.map((call) => merged(before, call))),
    );
    return calls.flatMap((call, index) =>
      [...this.problemsOf(tool, call.args), ...answerProblems(call)]
        .map((problem) => calls.length > 1 ? `example ${index + 1}: ${problem}` : problem)
    );
  }

  /** Takes the arguments that go to every tool that has them. */
  addForAll(written: Json, file: string): string[] {
    if (!isObject(written)) return [`expected an object of arguments, not ${brief(written)}.`];
    const call = callOf(this.variables.read(written, "", file), []);
    this.forAll = merged(this.forAll, call);
    const takers = Map.groupBy(
      [...this.tools.values()].flatMap((tool) => namesOf(tool).map((name) => ({ name, tool }))),
      ({ name }) => name,
    );
    const problems = Object.entries(call.args).flatMap(([name, value]) => {
      const tools = takers.get(name)?.map(({ tool }) => tool);
      if (!tools) {
        return withHint(`no tool has an attribute ${show(name)}`, didYouMean(name, takers.keys()));
      }
      const fits = tools.some((tool) => this.problemsOf(tool, { [name]: value }).length === 0);
      return fits ? [] : this.problemsOf(tools[0]!, { [name]: value });
    });
    return [...problems, ...answerProblems(call)];
  }

  /** The calls of each tool that has any. A tool's own value wins over one for all. */
  calls(): [string, GivenCall[]][] {
    const forAll = Object.entries(this.forAll.args);
    const misfits: { name: string; tool: string }[] = [];
    const found = [...this.tools.values()].flatMap((tool): [string, GivenCall[]][] => {
      const own = this.own.get(tool.name);
      const names = forAll.length > 0 ? namesOf(tool) : [];
      const taken = forAll.filter(([name, value]) => {
        if (!names.includes(name) || own?.every(({ args }) => Object.hasOwn(args, name))) {
          return false;
        }
        const fits = this.problemsOf(tool, { [name]: value }).length === 0;
        if (!fits) misfits.push({ name, tool: tool.name });
        return fits;
      });
      const common = { args: Object.fromEntries(taken), answer: this.forAll.answer };
      if (!own && taken.length === 0 && common.answer === undefined) return [];
      return [[tool.name, own?.map((call) => merged(common, call)) ?? [common]]];
    });
    for (const [name, tools] of Map.groupBy(misfits, (it) => it.name)) {
      this.warn(
        `The value of ${show(name)} under "${EVERY_TOOL}" does not fit ${
          counted(tools.length, "tool")
        }, ` +
          `such as ${tools.at(-1)!.tool}. Give those their own.`,
      );
    }
    return found;
  }

  private problemsOf({ inputSchema: schema }: Named, args: JsonObject): string[] {
    const { compile, variables: { sources, known } } = this;
    const late = lateValuesIn(args, sources, { schema, compile });
    const checked = withLateValues(args, late, (it) => foreseen(it.from, known) ?? it.standIn);
    return givenProblems(schema, checked, compile).flatMap((problem) => {
      const { attribute, message, hint, isUnknown } = problem;
      const within = late.filter(({ into }) => into[0] === attribute);
      if (within.length === 0 || isUnknown) return withHint(message, hint);
      // The usual hints quote the value, which is secret.
      const isKnown = within.every(({ from }) => foreseen(from, known) !== undefined);
      const isPlaceholder = within.some(({ into, text, standIn }) =>
        into.length === 1 && standIn === text
      );
      return isPlaceholder && !isKnown
        ? []
        : withHint(message, `It is given as ${within[0]!.text}.`);
    });
  }
}

function namesOf(tool: Named): string[] {
  return attributesOf(tool.inputSchema).map(({ name }) => name);
}

/** A tool that has an attribute called `$answer` keeps it. */
function callOf(given: JsonObject, attributes: string[]): GivenCall {
  if (!Object.hasOwn(given, ANSWER) || attributes.includes(ANSWER)) return { args: given };
  const { [ANSWER]: answer, ...args } = given;
  return { args, answer: answer as GivenCall["answer"] };
}

function answerProblems({ answer }: GivenCall): string[] {
  if (answer === undefined || isObject(answer) || ACTIONS.includes(answer)) return [];
  const problem = `${ANSWER} is ${
    brief(answer)
  }, but must be "accept", "decline", "cancel" or the fields of the form.`;
  return [withHint(problem, didYouMean(String(answer), ACTIONS))];
}

function merged(earlier: GivenCall, later: GivenCall): GivenCall {
  return { args: { ...earlier.args, ...later.args }, answer: later.answer ?? earlier.answer };
}
