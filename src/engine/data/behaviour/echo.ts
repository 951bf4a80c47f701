import { sendTogether, type Task } from "../../conversation/task.ts";
import type { EchoExpectation } from "../../model/behaviour.ts";
import { fail, type Finding, pass, skip } from "../../model/finding.ts";
import { follow } from "../../run/call.ts";
import { type Reading, readingOf } from "../reading.ts";
import { shownCall } from "../../wording/shown_call.ts";
import type { Behaviour } from "./procedure.ts";

const check = "data.echo";
const OVERLAPPING_CALLS = 3;
const NOT_ASCII = "é日本😀";
/** What that becomes when it is read in the wrong encoding, or written in one that lacks it. */
const GARBLED = /^ (?:.{0,3}[\ufffd?]|Ã)/;

type Echo = { mark: string; reading: Reading };

/** A tool that repeats a text must repeat the one of that call, intact. */
export const echo: Behaviour<EchoExpectation, Echo[]> = {
  check,
  *gather({ trial: { expect: { argument }, delivery }, control, run, vary }): Task<Echo[]> {
    if (!control.text.includes(String(control.args[argument]))) return [];
    const [mark, ...marks] = Array.from({ length: OVERLAPPING_CALLS + 1 }, () => run.unique());
    const echoes = [{ mark: mark!, reading: yield* vary({ [argument]: `${mark} ${NOT_ASCII}` }) }];
    const { text } = echoes[0]!.reading;
    if (!text.includes(mark!)) return echoes;
    const requests = marks.map((it) => {
      const params = { name: control.name, arguments: { ...control.args, [argument]: it } };
      return run.talk.request("tools/call", params, delivery.mirrors);
    });
    for (const [at, exchange] of (yield* sendTogether(requests)).entries()) {
      const followed = yield* follow(
        { delivery, outgoing: requests[at]!, bound: [] },
        run,
        exchange,
      );
      echoes.push({ mark: marks[at]!, reading: readingOf(followed, run) });
    }
    return echoes;
  },
  judge({ argument }, control, echoes): Finding {
    const [first] = echoes;
    const isStale = first && first.reading.text === control.text && /echo/i.test(control.name);
    if (!first || (!isStale && !first.reading.text.includes(first.mark))) {
      return skip(check, "not-applicable", `the tool does not repeat '${argument}'`);
    }
    const expected = `the '${argument}' that was sent`;
    if (first.reading.text.split(first.mark).slice(1).some((after) => GARBLED.test(after))) {
      const actual = `${shownCall(first.reading)} gave other characters`;
      return fail(check, "text that is not ASCII comes back garbled", { expected, actual });
    }
    const mixed = isStale
      ? first
      : echoes.find(({ mark, reading: { text } }) =>
        !text.includes(mark) && echoes.some((other) => text.includes(other.mark))
      );
    if (!mixed) return pass(check);
    const actual = `${shownCall(mixed.reading)}${
      isStale ? "" : `, one of ${OVERLAPPING_CALLS} sent at once,`
    } gave another's`;
    return fail(check, "a call is answered with the text of another call", { expected, actual });
  },
};
