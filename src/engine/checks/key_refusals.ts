/** Judges the refusal of a valid call whose keys are ours: listed, guessed or made up. */
import { asObject, canonical, getOwn } from "../../common/json.ts";
import { quotedNames } from "../../common/text.ts";
import { shownCall } from "../wording/shown_call.ts";
import type { SuccessExpectation } from "../model/expectation.ts";
import { fail, type Finding, skip, warn } from "../model/finding.ts";
import { messageIn } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import { isAboutKey, saysDenied } from "../wording/key_refusals.ts";
import { mayBeCrash } from "../wording/crashes.ts";
import { pagingRole } from "../wording/paging.ts";
import { namesAny } from "../wording/refusals.ts";

/** Nothing, when the refusal is not about a key. `isFirst`: no simpler call has been accepted. */
export function judgeKeyRefusal(
  { expect, bound, outgoing }: Trial<SuccessExpectation>,
  server: string,
  isFirst: boolean,
): Finding | undefined {
  const { kind, name } = expect.subject;
  // Without a repository or a project of its own, a server has to ask for one.
  const asked = expect.omits?.filter((it) => namesAny(server, [it])) ?? [];
  if (asked.length > 0 && !bound.some(({ listed }) => listed === "sure")) {
    const message = `${kind} ${name} needs values for ${
      quotedNames(asked)
    }: the server asks for one`;
    return skip("call.needs-values", "needs-values", message, { server });
  }
  if (!expect.keys) return undefined;
  const args = asObject(asObject(messageIn(outgoing.body).params).arguments);
  // In a collection, the user may have put a value of their own in the sample's place.
  const isOurs = (key: string): boolean =>
    kind === "template" || bound.some(({ into }) => into[1] === key) ||
    canonical(getOwn(args, key)) === canonical(expect.keys![key]);
  const keys = Object.keys(expect.keys).filter((key) =>
    (isFirst || expect.varies?.includes(key)) && isOurs(key)
  );
  if (keys.length === 0) return undefined;
  const real = bound.filter(({ into, listed }) =>
    listed && (into[0] === "uri" || keys.includes(`${into[1]}`))
  );
  const isAllReal = real.length >= (kind === "template" ? 1 : keys.length);
  const isSure = isAllReal && real.every(({ listed }) => listed === "sure");
  const details = {
    expected: "success",
    actual: kind === "template" ? undefined : shownCall({ name, args }),
    server,
  };
  const listedKey = `a key from ${real[0]?.origin}`;

  if (mayBeCrash(server)) {
    return isAllReal
      ? fail("data.fetch", `the ${kind} crashes on ${listedKey}`, details)
      : undefined;
  }
  const sent = Object.fromEntries(keys.map((key) => [key, getOwn(args, key) ?? expect.keys![key]]));
  const isAnswer = isAboutKey(server, sent, Object.keys(args).filter((it) => !keys.includes(it)));
  const hasOnlyKeys = Object.keys(args).length <= keys.length;
  if (isSure && isFirst && hasOnlyKeys && (expect.fetches || !(isAnswer || saysDenied(server)))) {
    const verdict = saysDenied(server) ? warn : fail;
    return verdict(
      "data.fetch",
      `a listed record cannot be fetched: ${listedKey} is refused`,
      details,
    );
  }
  if (!isAnswer && !(isAllReal && saysDenied(server))) return undefined;
  // No value of the user's could mend these.
  if (!isFirst && (expect.edge || keys.every((key) => pagingRole(key) === "cursor"))) {
    return skip(
      "call.accepted",
      "proves-nothing",
      "the server rightly refuses a made-up key or cursor",
      { server },
    );
  }
  const why = isAllReal
    ? "refused what its own answers suggested"
    : "refused a made-up one, and no real one was found";
  const message = `${kind} ${name} needs values for ${quotedNames(keys)}: the server ${why}`;
  return skip("call.needs-values", "needs-values", message, { server });
}
