/** Transcripts and facts for the unit tests of judges. */
import { Facts } from "../../src/engine/model/facts.ts";
import { eraOf } from "../../src/protocol/era.ts";

/** What a run knows before any case. */
export function factsOf(version = "2025-11-25", validate = () => undefined) {
  return new Facts({ era: eraOf(version) }, validate);
}

/** A request with the id 1, answered with these members over HTTP. */
export function roundOf(members, { status = 200, method = "tools/call", params = {} } = {}) {
  return {
    sent: { id: 1, body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }) },
    got: {
      http: { status, headers: { "content-type": "application/json" } },
      messages: members ? [{ jsonrpc: "2.0", id: 1, ...members }] : [],
      noise: [],
    },
  };
}

/** The result of a tool that says this. */
export function says(text, isError) {
  return { result: { content: [{ type: "text", text }], isError } };
}

/** The findings that are no pass, each as its verdict and check. */
export function faults(findings) {
  return findings.filter((it) => it.verdict !== "pass").map((it) => `${it.verdict} ${it.check}`);
}
