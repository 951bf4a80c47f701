import type { Expectation } from "../engine/model/expectation.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import { accessTo } from "../engine/model/access.ts";
import { asObject, type Json, type JsonObject } from "../common/json.ts";
import { CONTENT_HEADERS, type Era, HEADER } from "../protocol/era.ts";
import { mergeHeaders } from "../protocol/headers.ts";
import { lowerToDraft7 } from "../schema/lower/lower.ts";
import type { Case } from "../engine/model/case.ts";
import { descriptionText } from "./description.ts";
import { contentMark, headerText, placeMark, type RequestParts } from "./fingerprint.ts";
import {
  DELIVERY_HEADER,
  GUARDED_TOOL,
  nameMark,
  VARIABLE,
  withNames,
  withoutVariables,
} from "./names.ts";
import { testScript } from "./script.ts";
import type { BodyVariables } from "./variables.ts";

const quote = JSON.stringify;
const BASE_URL = `{{${VARIABLE.baseUrl}}}`;
const URL_MEMBER = `"url": ${quote({ raw: BASE_URL, host: [BASE_URL] })}`;
/** What follows the mark of a request's name, which is all that its cases' headers differ in. */
const CARRIER_END = String.raw`\"}","disabled":true}`;

/** What every request of a collection has in common. */
export interface RequestSettings {
  era: Era;
  /** The user's headers, each with the variable that holds its value. */
  headers: { name: string; variable: string }[];
  allowWrites: boolean;
  bodyVariables?: BodyVariables;
}

/** Writes cases as collection items. JSON is put together as text, which is several times faster. */
export class RequestWriter {
  private readonly commonHeaders: string;
  private readonly lowered = new Map<Json, Json>();
  /** The cases of a tool follow each other and share a delivery, and so their headers. */
  private last: { delivery: Delivery; headers: string } | undefined;

  constructor(private readonly settings: RequestSettings) {
    const own = settings.headers.map(({ name, variable }) => [name, `{{${variable}}}`]);
    this.commonHeaders = Object.entries(mergeHeaders(CONTENT_HEADERS, Object.fromEntries(own)))
      .map(([name, value]) => headerText(name, value)).join(",");
  }

  /** One item, whose lines after the first start with `indent`. `path` names its folders. */
  item(testCase: Case, indent: string, path: string): string {
    const { name, description, delivery, body } = testCase;
    const line = `\n${indent}  `;
    if (this.last?.delivery !== delivery || !delivery.tool) {
      this.last = { delivery, headers: this.commonHeaders + this.protocolHeaders(testCase) };
    }
    const parts: RequestParts = {
      method: delivery.session === "ends" ? "DELETE" : "POST",
      headers: `${this.last.headers}${nameMark(name)}${CARRIER_END}`,
      body: this.bodyText(testCase),
      auth: delivery.anonymous ? "noauth" : "",
      description: description ? descriptionText(description) : "",
      script: testScript(this.forSandbox(testCase.expect)),
    };
    const members = [`"method": "${parts.method}", ${URL_MEMBER}`, `"header": [${parts.headers}]`];
    if (body !== "") {
      const language = typeof body === "string" ? "text" : "json";
      const raw = quote(parts.body);
      members.push(
        `"body": {"mode":"raw","raw":${raw},"options":{"raw":{"language":"${language}"}}}`,
      );
    }
    if (parts.auth) members.push(`"auth": {"type":"${parts.auth}"}`);
    if (description) members.push(`"description": ${quote(parts.description)}`);
    const script = quote(`${parts.script} // ${placeMark(path, name)}.${contentMark(parts)}`);
    // Postman would follow a redirect to any origin, and a cookie may stand for a sign-in.
    const behaviour = `${line}"protocolProfileBehavior": {"followRedirects":false` +
      `${parts.auth && ',"disableCookies":true'}},`;
    return `{${line}"name": ${quote(name)},${behaviour}` +
      `${line}"event": [{"listen":"test","script":{"type":"text/javascript","exec":[${script}]}}],` +
      `${line}"request": {${line}  ${members.join(`,${line}  `)}${line}}\n${indent}}`;
  }

  /** Whether a request names its tool only once the script has let it pass, and filled it in. */
  private isGuarded({ delivery: { tool, skip, bind } }: Case): boolean {
    if (!tool) return false;
    const access = accessTo(tool, this.settings.allowWrites);
    return access === "switched-off" || skip !== undefined || (access === "writes" && !!bind);
  }

  /** The script derives these again as it sends; they are saved for people to read. */
  private protocolHeaders(testCase: Case): string {
    const { body, delivery } = testCase;
    const { era } = this.settings;
    const inSession = delivery.session !== "omitted";
    const context = { sessionId: inSession ? `{{${VARIABLE.sessionId}}}` : undefined };
    const headers = delivery.session === "own"
      ? { ...delivery.headers }
      : era.headers(asObject(body), context);
    if (headers[HEADER.version] === era.version) {
      headers[HEADER.version] = `{{${VARIABLE.protocolVersion}}}`;
    }
    if (headers["Mcp-Name"] && this.isGuarded(testCase)) headers["Mcp-Name"] = GUARDED_TOOL;

    let text = "";
    for (const name in headers) text += `,${headerText(name, headers[name]!)}`;
    const carried = withoutVariables(quote({ ...delivery, for: "" }));
    return `${text},${headerText(DELIVERY_HEADER, carried, true).slice(0, -CARRIER_END.length)}`;
  }

  private bodyText(testCase: Case): string {
    const { body, shared } = testCase;
    if (typeof body === "string") return body;
    const variables = shared && this.settings.bodyVariables;
    const params = asObject(body.params);
    const shown = variables ? { ...body, params: { ...params, arguments: {} } } : body;
    let text = withNames(
      withoutVariables(quote(shown, null, 2)),
      testCase.delivery.step?.names,
      true,
    );
    // A line break never stands inside a JSON string, so these find only the members of params.
    if (this.isGuarded(testCase)) {
      text = text.replace(/\n {4}"name": [^\n]*/, `\n    "name": "${GUARDED_TOOL}",`);
    }
    if (!variables) return text;
    const members = argumentLines(asObject(params.arguments), testCase, variables);
    return text.replace(`\n    "arguments": {}`, () => `\n    "arguments": {${members}}`);
  }

  /** The sandbox's validator knows only draft-07. */
  private forSandbox(expect: Expectation): Expectation {
    if (!("outputSchema" in expect) || expect.outputSchema === undefined) return expect;
    const schema = expect.outputSchema;
    if (!this.lowered.has(schema)) this.lowered.set(schema, lowerToDraft7(schema));
    return { ...expect, outputSchema: this.lowered.get(schema) };
  }
}

function argumentLines(args: JsonObject, testCase: Case, variables: BodyVariables): string {
  const lines = Object.entries(args).map(([name, value]) => {
    const text = variables.reference(testCase, name, value) ??
      withoutVariables(quote(value, null, 2)).replaceAll("\n", "\n      ");
    return `\n      ${withoutVariables(quote(name))}: ${text}`;
  });
  return lines.length > 0 ? `${lines.join(",")}\n    ` : "";
}
