(() => {
  // src/postman/names.ts
  var VARIABLE = {
    baseUrl: "baseUrl",
    protocolVersion: "protocolVersion",
    sessionId: "mcpSessionId",
    allowWrites: "allowWrites",
    strict: "strict",
    tokenUrl: "oauthTokenUrl",
    scope: "oauthScope",
    resource: "oauthResource",
    clientId: "oauthClientId",
    clientSecret: "oauthClientSecret"
  };
  var DELIVERY_HEADER = "X-Mcp2postman";
  var GUARDED_TOOL = "{{guardedTool}}";
  function withoutVariables(json) {
    return json.includes("{{") ? json.replace(/\{\{/g, "{\\u007b") : json;
  }

  // src/postman/sandbox/pm.ts
  function variable(pm, name) {
    const text = String(pm.variables.get(name) ?? "");
    return text.includes("{{") ? pm.variables.replaceIn(text) : text;
  }

  // src/checks/finding.ts
  function pass(check) {
    return {
      check,
      verdict: "pass"
    };
  }
  function fail(check, message, details) {
    return {
      check,
      verdict: "fail",
      message,
      ...details
    };
  }
  function warn(check, message, details) {
    return {
      check,
      verdict: "warning",
      message,
      ...details
    };
  }
  function skip(check, reason, message, details) {
    return {
      check,
      verdict: "skipped",
      reason,
      message,
      ...details
    };
  }

  // src/common/failure.ts
  var Failure = class extends Error {
    kind;
    hint;
    constructor(kind, message, hint) {
      super(message), this.kind = kind, this.hint = hint;
    }
  };
  function messageOf(error) {
    return error instanceof Error ? error.message : String(error);
  }

  // src/common/limits.ts
  var LIMITS = {
    /** One message or one input file. */
    messageBytes: 64 * 1024 * 1024,
    jsonNesting: 128,
    listingPages: 1e3,
    listingEntries: 2e4,
    /** One generated set of arguments, as JSON. */
    sampleBytes: 64 * 1024
  };
  var MESSAGE_LIMIT = `the limit of ${LIMITS.messageBytes / 1024 / 1024} MiB`;

  // src/common/json.ts
  function isObject(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
  }
  function asObject(value) {
    return isObject(value) ? value : {};
  }
  function asArray(value) {
    return Array.isArray(value) ? value : [];
  }
  function asString(value) {
    return typeof value === "string" ? value : void 0;
  }
  function getOwn(object2, key) {
    return Object.prototype.hasOwnProperty.call(object2, key) ? object2[key] : void 0;
  }
  function canonical(value) {
    if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
    if (!isObject(value)) return JSON.stringify(value) ?? "";
    const keys = Object.keys(value).filter((key) => value[key] !== void 0).sort();
    return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
  }
  function mapStrings(value, change2) {
    if (typeof value === "string") return change2(value);
    if (Array.isArray(value)) return value.map((member) => mapStrings(member, change2));
    if (!isObject(value) || Object.isFrozen(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [
      change2(key),
      mapStrings(member, change2)
    ]));
  }
  function parseJson(text) {
    const value = JSON.parse(text);
    if (text.length > 2 * LIMITS.jsonNesting && nestsDeeperThan(value, LIMITS.jsonNesting)) {
      throw new Failure("failed", `JSON is nested deeper than the limit of ${LIMITS.jsonNesting}`);
    }
    return value;
  }
  function nestsDeeperThan(value, levels) {
    if (typeof value !== "object" || value === null) return false;
    if (levels === 0) return true;
    for (const member of Array.isArray(value) ? value : Object.values(value)) {
      if (nestsDeeperThan(member, levels - 1)) return true;
    }
    return false;
  }

  // src/common/version.ts
  var VERSION = "2.0.0";

  // src/common/text.ts
  var UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
  function escapeCharacter(character) {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  }
  function oneLine(text) {
    return text.replace(UNPRINTABLE, (character) => {
      return /[\n\r\t]/.test(character) ? " " : escapeCharacter(character);
    });
  }
  function clip(text, length) {
    if (text.length <= length) return text;
    return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}\u2026`;
  }
  function show(value) {
    return value === void 0 ? "nothing" : JSON.stringify(value);
  }
  function wordsOf(identifier) {
    return identifier.replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4").toLowerCase().split(/[^\p{L}\d]+/u).filter((word) => word !== "");
  }

  // src/protocol/subschemas.ts
  var SCHEMA_KEYWORDS = /* @__PURE__ */ new Set([
    "additionalItems",
    "additionalProperties",
    "allOf",
    "anyOf",
    "contains",
    "contentSchema",
    "else",
    "if",
    "items",
    "not",
    "oneOf",
    "prefixItems",
    "propertyNames",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties"
  ]);
  var SCHEMA_MAP_KEYWORDS = /* @__PURE__ */ new Set([
    "$defs",
    "definitions",
    "dependencies",
    "dependentSchemas",
    "patternProperties",
    "properties"
  ]);
  function subschemasOf(schema) {
    const found = [];
    for (const keyword of Object.keys(schema)) {
      const value = schema[keyword];
      if (typeof value !== "object" || value === null) continue;
      const isMap = SCHEMA_MAP_KEYWORDS.has(keyword);
      if (!isMap && !SCHEMA_KEYWORDS.has(keyword)) continue;
      if (!isMap && isObject(value)) found.push({
        keyword,
        schema: value
      });
      else {
        for (const [key, member] of Object.entries(value)) {
          if (isObject(member)) found.push({
            keyword,
            key,
            schema: member
          });
        }
      }
    }
    return found;
  }

  // src/protocol/mirrored_headers.ts
  var NAME_SOURCE = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri"
  };
  var HEADER_TOKEN = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;
  function isHeaderName(text) {
    return HEADER_TOKEN.test(text);
  }
  function mirroredHeaders(message, mirrors) {
    const headers = {};
    if (typeof message.method !== "string") return headers;
    headers["Mcp-Method"] = encodeHeaderValue(message.method);
    const params = asObject(message.params);
    const source = getOwn(NAME_SOURCE, message.method);
    const name = source && params[source];
    if (typeof name === "string") headers["Mcp-Name"] = encodeHeaderValue(name);
    for (const { name: name2, path } of mirrors) {
      const value = path.reduce((at, key) => getOwn(asObject(at), key), params.arguments);
      if (value === void 0 || typeof value === "object") continue;
      headers[`Mcp-Param-${name2}`] = encodeHeaderValue(String(value));
    }
    return headers;
  }
  function encodeHeaderValue(value) {
    const plain = /^(?! )[ -~]*$/.test(value) && !value.endsWith(" ") && !(value.startsWith("=?base64?") && value.endsWith("?=")) && // Postman would take these braces for a variable.
    !value.includes("{{");
    if (plain) return value;
    const bytes = encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\uFFFD")).replace(/%(..)/g, (_, hex) => String.fromCharCode(parseInt(hex, 16)));
    return `=?base64?${btoa(bytes)}?=`;
  }
  function readMirrors(inputSchema) {
    const mirrors = [];
    const problems = [];
    const taken2 = /* @__PURE__ */ new Set();
    const visit = (schema, path) => {
      if (!isObject(schema)) return;
      const name = schema["x-mcp-header"];
      if (name !== void 0) {
        const problem = annotationProblem(name, schema, path, taken2);
        if (problem) problems.push(`x-mcp-header ${show(name)} ${problem}`);
        else mirrors.push({
          name,
          path
        });
        taken2.add(String(show(name)).toLowerCase());
      }
      for (const { keyword, key, schema: inner } of subschemasOf(schema)) {
        visit(inner, path && keyword === "properties" ? [
          ...path,
          key
        ] : void 0);
      }
    };
    visit(inputSchema, []);
    return {
      mirrors,
      problems
    };
  }
  function annotationProblem(name, schema, path, taken2) {
    if (typeof name !== "string" || !isHeaderName(name)) return "is not a valid header name";
    if (taken2.has(show(name).toLowerCase())) return "is used twice";
    if (!path?.length) return "is not on a property reached through `properties` alone";
    const branches = [
      schema,
      ...asArray(schema.anyOf),
      ...asArray(schema.oneOf)
    ];
    const types = branches.flatMap((branch) => asObject(branch).type ?? []);
    const type = types.find((type2) => type2 === "number" || type2 === "object" || type2 === "array") ?? (types.every((type2) => type2 === "null") ? types[0] : void 0);
    return type ? `is on a property of type ${type}, not string, integer or boolean` : void 0;
  }

  // src/protocol/versions.ts
  var MODERN_VERSION = "2026-07-28";
  var LATEST_LEGACY_VERSION = "2025-11-25";
  var VERSIONS = [
    MODERN_VERSION,
    LATEST_LEGACY_VERSION,
    "2025-06-18",
    "2025-03-26",
    "2024-11-05"
  ];
  function since(version, first) {
    return version >= first;
  }

  // src/protocol/era.ts
  var META = {
    protocolVersion: "io.modelcontextprotocol/protocolVersion",
    clientInfo: "io.modelcontextprotocol/clientInfo",
    clientCapabilities: "io.modelcontextprotocol/clientCapabilities",
    serverInfo: "io.modelcontextprotocol/serverInfo"
  };
  var HEADER = {
    version: "MCP-Protocol-Version",
    session: "Mcp-Session-Id"
  };
  var CONTENT_HEADERS = {
    "Content-Type": "application/json",
    Accept: "application/json, text/event-stream"
  };
  var CLIENT_INFO = {
    name: "mcp2postman",
    version: VERSION
  };
  function eraOf(version) {
    return since(version, MODERN_VERSION) ? modernEra(version) : legacyEra(version);
  }
  function modernEra(version) {
    const meta = {
      [META.protocolVersion]: version,
      [META.clientInfo]: CLIENT_INFO,
      [META.clientCapabilities]: {}
    };
    const request = (id, method, params) => ({
      jsonrpc: "2.0",
      id,
      method,
      params: {
        ...params,
        _meta: params?._meta ? {
          ...meta,
          ...asObject(params._meta)
        } : meta
      }
    });
    return {
      name: "modern",
      version,
      openingMethod: "server/discover",
      opening: (id) => request(id, "server/discover"),
      readGreeting: (result) => ({
        versions: asArray(result.supportedVersions).filter((entry) => typeof entry === "string"),
        serverInfo: asObject(asObject(result._meta)[META.serverInfo]),
        capabilities: asObject(result.capabilities),
        instructions: asString(result.instructions)
      }),
      request,
      headers: (message, context) => ({
        [HEADER.version]: encodeHeaderValue(asString(asObject(asObject(message.params)._meta)[META.protocolVersion]) ?? version),
        ...mirroredHeaders(message, context?.mirrors ?? [])
      })
    };
  }
  function legacyEra(version) {
    const request = (id, method, params) => ({
      jsonrpc: "2.0",
      id,
      method,
      params
    });
    return {
      name: "legacy",
      version,
      openingMethod: "initialize",
      openedNotification: {
        jsonrpc: "2.0",
        method: "notifications/initialized"
      },
      opening: (id) => request(id, "initialize", {
        protocolVersion: version,
        capabilities: {},
        clientInfo: CLIENT_INFO
      }),
      readGreeting: (result) => ({
        versions: typeof result.protocolVersion === "string" ? [
          result.protocolVersion
        ] : [],
        serverInfo: asObject(result.serverInfo),
        capabilities: asObject(result.capabilities),
        instructions: asString(result.instructions)
      }),
      request,
      headers: (message, context) => {
        const headers = {};
        if (message.method === "initialize") return headers;
        headers[HEADER.version] = version;
        if (context?.sessionId) headers[HEADER.session] = context.sessionId;
        return headers;
      }
    };
  }

  // src/protocol/jsonrpc.ts
  var ERROR = {
    parse: -32700,
    invalidRequest: -32600,
    methodNotFound: -32601,
    invalidParams: -32602,
    internal: -32603,
    legacyResourceNotFound: -32002,
    headerMismatch: -32020,
    missingCapability: -32021,
    unsupportedVersion: -32022,
    legacyUrlElicitation: -32042
  };
  function isReply(message) {
    return isObject(message) && answers(message);
  }
  function isRequest(message) {
    return isObject(message) && !answers(message) && typeof message.method === "string" && (typeof message.id === "string" || typeof message.id === "number");
  }
  function answers(message) {
    return message.method === void 0 || "result" in message || "error" in message;
  }

  // src/protocol/exchange.ts
  function mediaTypeOf(exchange) {
    return (exchange.http?.headers["content-type"] ?? "").split(";")[0].trim().toLowerCase();
  }
  function receive(exchange, text, parse = parseJson) {
    try {
      const message = parse(text);
      exchange.messages.push(message);
      return message;
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      if (text.trim() !== "") exchange.noise.push(text);
      return void 0;
    }
  }
  function replyIn(exchange, id) {
    const replies = exchange.messages.filter(isReply);
    return replies.find((reply) => reply.id === id) ?? replies[replies.length - 1];
  }

  // src/checks/answer.ts
  function readAnswer(exchange, id, era) {
    const obstacle = obstacleIn(exchange);
    if (obstacle) return {
      findings: [
        obstacle
      ]
    };
    const reply = replyIn(exchange, id);
    if (!reply) return {
      findings: [
        missingReply(exchange)
      ]
    };
    const findings = [
      ...replyFaults(reply, id, era),
      ...carrierFaults(exchange, reply, era)
    ];
    if (!findings.some((finding) => finding.verdict === "fail")) findings.push(pass("rpc.response"));
    if (reply.error !== void 0 && reply.error !== null) {
      return {
        findings,
        error: asObject(reply.error)
      };
    }
    if (isObject(reply.result)) return {
      findings,
      result: reply.result
    };
    if (reply.result !== void 0) {
      const details = {
        expected: "an object",
        actual: show(reply.result)
      };
      findings.push(fail("result.shape", "the result is not an object", details));
    }
    return {
      findings
    };
  }
  function obstacleIn(exchange, expected = []) {
    if (exchange.broken !== void 0) return fail("transport.answer", exchange.broken);
    const status = exchange.http?.status ?? 200;
    if (status < 300 || expected.includes(status)) return void 0;
    const details = {
      actual: `HTTP ${status}`,
      server: serverWords(exchange)
    };
    if (status >= 500) return fail("http.status", "the server failed", details);
    if (status === 429) return fail("http.status", "the server limits the rate of requests", details);
    if (status < 400) return fail("http.status", "the server redirects the request", details);
    if (status !== 401 && status !== 403) return void 0;
    return fail("auth.accepted", "the server refused the credentials, or got none", details);
  }
  function serverWords(exchange) {
    const reply = replyIn(exchange, void 0);
    if (isObject(reply?.error)) {
      const { code, message, data } = reply.error;
      const words2 = `${show(code)} ${asString(message) ?? show(message)}`;
      return data === void 0 ? words2 : `${words2} ${show(data)}`;
    }
    if (reply && !("result" in reply)) return show(reply);
    const result = asObject(reply?.result);
    const texts = asArray(result.content).flatMap((block) => asString(asObject(block).text) ?? []);
    return texts.join(" ") || (reply ? show(reply.result) : exchange.http && exchange.noise[0]);
  }
  function outcomeOf(exchange) {
    const reply = replyIn(exchange, void 0);
    const body = isObject(reply?.error) ? `error ${show(reply.error.code)}` : reply && "result" in reply ? "a result" : "no JSON-RPC response";
    return exchange.http ? `HTTP ${exchange.http.status} with ${body}` : body;
  }
  function errorFaults(error, era) {
    const { code, message } = asObject(error);
    if (typeof code !== "number" || !Number.isInteger(code) || typeof message !== "string") {
      const details2 = {
        expected: "an integer code and a string message",
        actual: show(error)
      };
      return [
        fail("rpc.error-shape", "the error is malformed", details2)
      ];
    }
    const forbidden = code === ERROR.legacyResourceNotFound || code < ERROR.unsupportedVersion && code >= -32099;
    if (era.name === "legacy" || !forbidden) return [];
    const details = {
      actual: String(code),
      server: message
    };
    return [
      fail("rpc.error-code", `revision ${era.version} forbids this error code`, details)
    ];
  }
  function missingReply(exchange) {
    if (exchange.unresumed) {
      const message = "the server closed its stream early, and only `mcp2postman test` can resume it";
      return skip("rpc.response", "proves-nothing", message);
    }
    return fail("rpc.response", "the answer holds no JSON-RPC response", {
      actual: outcomeOf(exchange),
      server: exchange.noise[0] ?? (exchange.messages.length ? show(exchange.messages) : void 0)
    });
  }
  function replyFaults(reply, id, era) {
    const faults = [];
    if (reply.jsonrpc !== "2.0") {
      const details = {
        expected: '"2.0"',
        actual: show(reply.jsonrpc)
      };
      faults.push(fail("rpc.version", "the response has the wrong jsonrpc member", details));
    }
    if (reply.id !== id) {
      const details = {
        expected: show(id),
        actual: show(reply.id)
      };
      faults.push(fail("rpc.id", "the response does not have the id of the request", details));
    }
    if ("result" in reply === "error" in reply) {
      const details = {
        expected: "one of them",
        actual: "result" in reply ? "both" : "neither"
      };
      faults.push(fail("rpc.outcome", "the response must have a result or an error", details));
    } else if ("error" in reply) faults.push(...errorFaults(reply.error, era));
    return faults;
  }
  function carrierFaults(exchange, reply, era) {
    const faults = [];
    const request = exchange.messages.find(isRequest);
    if (request && era.name === "modern") {
      const details = {
        expected: "an input_required result",
        actual: request.method
      };
      faults.push(fail("rpc.server-request", "the server sent a request of its own", details));
    }
    if (!exchange.http) return faults;
    const { status } = exchange.http;
    if (status !== 200 && !("error" in reply)) {
      const details = {
        expected: "HTTP 200",
        actual: `HTTP ${status}`
      };
      faults.push(fail("http.status", "a result came with another status than 200", details));
    }
    const type = mediaTypeOf(exchange);
    if (type !== "application/json" && type !== "text/event-stream") {
      const details = {
        expected: "application/json or text/event-stream",
        actual: type || "none"
      };
      faults.push(fail("http.content-type", "the answer has the wrong content type", details));
    }
    if (exchange.noise.length > 0) {
      const details = {
        server: exchange.noise[0]
      };
      faults.push(warn("http.sse-data", "an event holds text that is not a message", details));
    }
    return faults;
  }

  // src/checks/shape.ts
  function where(expected, test) {
    return (value) => test(value) ? void 0 : {
      path: "",
      expected,
      actual: value
    };
  }
  function oneOf(...allowed) {
    const expected = allowed.map((value) => `"${value}"`).join(" or ");
    return where(expected, (value) => allowed.includes(value));
  }
  function arrayOf(item) {
    return (value) => {
      if (!Array.isArray(value)) return {
        path: "",
        expected: "an array",
        actual: value
      };
      return firstMismatch(value.entries(), ([index, member]) => inside(`[${index}]`, item(member)));
    };
  }
  function object(required = {}, optional = {}) {
    const members = Object.entries({
      ...required,
      ...optional
    });
    return (value) => {
      if (!isObject(value)) return {
        path: "",
        expected: "an object",
        actual: value
      };
      return firstMismatch(members, ([key, shape]) => {
        const applies = shape && (value[key] !== void 0 || key in required);
        return applies ? inside(`.${key}`, shape(value[key])) : void 0;
      });
    };
  }
  function byType(shapes) {
    const tag = object({
      type: oneOf(...Object.keys(shapes).filter((type) => shapes[type]))
    });
    return (value) => tag(value) ?? shapes[value.type](value);
  }
  var string = where("a string", (value) => typeof value === "string");
  var boolean = where("true or false", (value) => typeof value === "boolean");
  var integer = where("an integer", Number.isInteger);
  function inside(step, mismatch) {
    return mismatch && {
      ...mismatch,
      path: step + mismatch.path
    };
  }
  function firstMismatch(parts, test) {
    for (const part of parts) {
      const mismatch = test(part);
      if (mismatch) return mismatch;
    }
    return void 0;
  }

  // src/checks/result_shapes.ts
  var uri = where("a URI with a scheme", (value) => typeof value === "string" && /^[a-z][a-z\d+.-]*:/i.test(value));
  var base64 = where("Base64 text", (value) => {
    if (typeof value !== "string") return false;
    const digits = value.replace(/\s/g, "").replace(/={1,2}$/, "");
    return !/[^A-Za-z\d+/]/.test(digits) && digits.length % 4 !== 1;
  });
  var priority = where("a number from 0 to 1", (value) => typeof value === "number" && value >= 0 && value <= 1);
  var cursor = where("a string", (value) => value === null || typeof value === "string");
  var role = oneOf("user", "assistant");
  var CACHE_HINTS = object({
    ttlMs: where("an integer of 0 or more", (value) => Number.isInteger(value) && Number(value) >= 0),
    cacheScope: oneOf("public", "private")
  });
  var built = /* @__PURE__ */ new Map();
  function resultShape(version, method) {
    if (!built.has(version)) built.set(version, shapesOf(version));
    return built.get(version)[method] ?? object();
  }
  function shapesOf(version) {
    const modern = since(version, MODERN_VERSION);
    const from = (first, shape) => since(version, first) && shape;
    const _meta = from("2025-06-18", object());
    const title = from("2025-06-18", string);
    const icons = from("2025-11-25", arrayOf(object({
      src: uri
    }, {
      mimeType: string,
      sizes: arrayOf(string),
      theme: oneOf("dark", "light")
    })));
    const annotations = object({}, {
      audience: arrayOf(role),
      priority,
      lastModified: from("2025-06-18", string)
    });
    const described = {
      title,
      description: string,
      icons,
      _meta
    };
    const located = {
      ...described,
      mimeType: string,
      annotations
    };
    const resource = object({
      uri,
      name: string
    }, {
      ...located,
      size: integer
    });
    const text = object({
      uri,
      text: string
    }, {
      mimeType: string,
      _meta
    });
    const blob = object({
      uri,
      blob: base64
    }, {
      mimeType: string,
      _meta
    });
    const contents = (value) => asObject(value).blob === void 0 ? text(value) : text(value) && blob(value);
    const media = object({
      data: base64,
      mimeType: string
    }, {
      annotations,
      _meta
    });
    const block = byType({
      text: object({
        text: string
      }, {
        annotations,
        _meta
      }),
      image: media,
      audio: from("2025-03-26", media),
      resource: object({
        resource: contents
      }, {
        annotations,
        _meta
      }),
      resource_link: from("2025-06-18", resource)
    });
    const objectSchema = object({
      type: oneOf("object")
    }, modern ? {} : {
      properties: object(),
      required: arrayOf(string)
    });
    const tool = object({
      name: string,
      inputSchema: objectSchema
    }, {
      ...described,
      outputSchema: from("2025-06-18", modern ? object() : objectSchema),
      annotations: from("2025-03-26", object({}, {
        title: string,
        readOnlyHint: boolean,
        destructiveHint: boolean,
        idempotentHint: boolean,
        openWorldHint: boolean
      })),
      execution: !modern && from("2025-11-25", object({}, {
        taskSupport: oneOf("forbidden", "optional", "required")
      }))
    });
    const prompt = object({
      name: string
    }, {
      ...described,
      arguments: arrayOf(object({
        name: string
      }, {
        title,
        description: string,
        required: boolean
      }))
    });
    const serverInfo = object({
      name: string,
      version: string
    }, {
      title,
      icons,
      description: from("2025-11-25", string),
      websiteUrl: from("2025-11-25", uri)
    });
    const capabilities = object({}, {
      tools: object({}, {
        listChanged: boolean
      }),
      prompts: object({}, {
        listChanged: boolean
      }),
      resources: object({}, {
        listChanged: boolean,
        subscribe: boolean
      }),
      logging: object(),
      completions: from("2025-03-26", object()),
      experimental: object(),
      extensions: modern && object()
    });
    const resultMeta = object({}, {
      [META.serverInfo]: modern && serverInfo
    });
    const result = (...[required, optional]) => object(required, {
      ...optional,
      _meta: resultMeta
    });
    const page = (field, entry) => result({
      [field]: arrayOf(entry)
    }, {
      nextCursor: cursor
    });
    return {
      initialize: result({
        protocolVersion: string,
        capabilities,
        serverInfo
      }, {
        instructions: string
      }),
      "server/discover": result({
        supportedVersions: arrayOf(string),
        capabilities
      }, {
        instructions: string
      }),
      "tools/list": page("tools", tool),
      "tools/call": result({
        content: arrayOf(block)
      }, {
        isError: boolean,
        structuredContent: !modern && from("2025-06-18", object())
      }),
      "resources/list": page("resources", resource),
      "resources/templates/list": page("resourceTemplates", object({
        uriTemplate: string,
        name: string
      }, located)),
      "resources/read": result({
        contents: arrayOf(contents)
      }),
      "prompts/list": page("prompts", prompt),
      "prompts/get": result({
        messages: arrayOf(object({
          role,
          content: block
        }))
      }, {
        description: string
      })
    };
  }

  // src/checks/results.ts
  var CACHEABLE = /\/list$|^resources\/read$|^server\/discover$/;
  var INPUT_METHODS = [
    "elicitation/create",
    "sampling/createMessage",
    "roots/list"
  ];
  function judgeResult(method, result, era) {
    const mismatch = resultShape(era.version, method)(result);
    const findings = [
      mismatch ? mismatched("result.shape", mismatch) : pass("result.shape")
    ];
    if (era.name === "legacy") return findings;
    if (result.resultType !== "complete") {
      const details = {
        expected: '"complete"',
        actual: show(result.resultType)
      };
      findings.push(fail("result.type", "the result has the wrong resultType", details));
    }
    const cacheMismatch = CACHEABLE.test(method) && CACHE_HINTS(result);
    if (cacheMismatch) findings.push(mismatched("result.cache", cacheMismatch));
    return findings;
  }
  function judgeStructured(result, schema, state) {
    const content = result.structuredContent;
    if (content === void 0) {
      if (!since(state.era.version, "2025-06-18")) return [];
      return [
        fail("result.structured", "the tool has an outputSchema, but no structuredContent")
      ];
    }
    try {
      const problem = state.settings.validate(schema, content);
      if (problem === void 0) return [
        pass("result.output-schema")
      ];
      const details = {
        expected: problem,
        actual: show(content)
      };
      return [
        fail("result.output-schema", "structuredContent breaks outputSchema", details)
      ];
    } catch (error) {
      const message = `the outputSchema cannot be checked: ${messageOf(error)}`;
      return [
        skip("result.output-schema", "proves-nothing", message)
      ];
    }
  }
  function judgeInputRequired({ inputRequests, requestState }) {
    const asksKnownThings = isObject(inputRequests) && Object.values(inputRequests).every((request) => INPUT_METHODS.includes(asObject(request).method));
    const wellFormed = (inputRequests !== void 0 || requestState !== void 0) && (inputRequests === void 0 || asksKnownThings) && (requestState === void 0 || typeof requestState === "string");
    if (wellFormed) {
      return skip("result.input-required", "needs-input", "the server needs more input to answer");
    }
    return fail("result.input-required", "the input_required result is malformed", {
      expected: "inputRequests for elicitation, sampling or roots, or a string requestState",
      actual: show({
        inputRequests,
        requestState
      })
    });
  }
  function mismatched(check, { path, expected, actual }) {
    const state = actual === void 0 ? "is missing" : "is malformed";
    return fail(check, `result${path} ${state}`, {
      expected,
      actual: show(actual)
    });
  }

  // src/checks/call_outcome.ts
  var CALL_METHOD = {
    tool: "tools/call",
    prompt: "prompts/get",
    resource: "resources/read",
    template: "resources/read"
  };
  function readCall(subject, exchange, id, era) {
    const { findings, result, error } = readAnswer(exchange, id, era);
    if (!result && !error) return {
      kind: exchange.unresumed ? "undecided" : "failed",
      findings
    };
    if (era.name === "modern" && result?.resultType === "input_required") {
      return {
        kind: "undecided",
        findings: [
          ...findings,
          judgeInputRequired(result)
        ]
      };
    }
    if (result) findings.push(...judgeResult(CALL_METHOD[subject.kind], result, era));
    if (result && !(subject.kind === "tool" && result.isError === true)) {
      return {
        kind: "accepted",
        result,
        findings
      };
    }
    const lacking = lackingCapability(exchange, error);
    if (lacking) return {
      kind: "undecided",
      findings: [
        ...findings,
        lacking
      ]
    };
    const code = typeof error?.code === "number" ? error.code : void 0;
    return {
      kind: "refused",
      code,
      words: serverWords(exchange) ?? "",
      findings
    };
  }
  function lackingCapability(exchange, error) {
    const server = serverWords(exchange);
    if (error?.code === ERROR.missingCapability) {
      const wellFormed = isObject(asObject(error.data).requiredCapabilities) && (exchange.http?.status ?? 400) === 400;
      if (!wellFormed) {
        return fail("result.input-required", "the missing-capability error is malformed", {
          expected: "HTTP 400 with data.requiredCapabilities",
          actual: outcomeOf(exchange),
          server
        });
      }
    } else if (error?.code !== ERROR.legacyUrlElicitation && !exchange.messages.some((message2) => isRequest(message2) && message2.method !== "ping")) return void 0;
    const message = "the server needs elicitation, sampling or roots, which a test cannot give";
    return skip("result.input-required", "needs-input", message, {
      server
    });
  }

  // src/checks/invalid_calls.ts
  var AN_ERROR = "a JSON-RPC error or an isError result";
  var SAYS_UNKNOWN = /unknown|not found|no such|does not exist|not registered|unrecogni[sz]ed/i;
  function judgeInvalidCall(expect, delivery, outcome, exchange, state) {
    if (outcome.kind === "accepted") return [
      ...outcome.findings,
      wronglyAccepted(expect, exchange)
    ];
    if (outcome.kind !== "refused") return outcome.findings;
    const subject = state.subject(expect.subject);
    const attribute = expect.path[0] ?? "";
    const unproved = (why) => [
      ...outcome.findings,
      skip("call.rejected", "proves-nothing", why, {
        server: outcome.words
      })
    ];
    if (subject.control === "refused" || subject.control === "failed") {
      return unproved("the valid call was refused too");
    }
    if (outcome.code === ERROR.headerMismatch || exchange.http?.status === 404) {
      const mirrored = delivery.mirrors?.some((mirror) => mirror.path[0] === attribute);
      if (mirrored) return unproved("the server judged the mirrored header, not the argument");
      const message = "the call is refused for another reason than its arguments";
      const details = {
        expected: AN_ERROR,
        actual: outcomeOf(exchange),
        server: outcome.words
      };
      return [
        ...outcome.findings,
        fail("call.rejected", message, details)
      ];
    }
    const othersAccepted = expect.subject.name === "" ? state.anyAccepted.get(CALL_METHOD[expect.subject.kind]) : void 0;
    const controlled = othersAccepted ?? (subject.control === "accepted" && !subject.refused.has(attribute));
    const named = expect.path.some((name) => !/^\d+$/.test(name) && mentions(outcome.words, name));
    const coded = outcome.code === ERROR.invalidParams && othersAccepted !== false;
    if (!controlled && !named && !coded) {
      return unproved("no valid call was accepted, and the refusal does not name the attribute");
    }
    const due = expect.subject.kind === "prompt" ? [
      ERROR.invalidParams
    ] : void 0;
    return [
      ...outcome.findings,
      codeSlip(outcome, due) ?? pass("call.rejected")
    ];
  }
  function judgeUnknownCall({ subject }, outcome, exchange, state) {
    if (outcome.kind === "accepted") {
      const details = {
        expected: "an error",
        actual: "success",
        server: serverWords(exchange)
      };
      const message = `a ${subject.kind} that does not exist is answered as if it did`;
      return [
        ...outcome.findings,
        fail("call.unknown", message, details)
      ];
    }
    if (outcome.kind !== "refused") return outcome.findings;
    const othersAccepted = state.anyAccepted.get(CALL_METHOD[subject.kind]);
    const coded = outcome.code === ERROR.invalidParams || outcome.code === ERROR.legacyResourceNotFound;
    const named = outcome.words.includes(subject.name) || SAYS_UNKNOWN.test(outcome.words);
    const aboutTheName = outcome.code !== ERROR.headerMismatch && (named || (othersAccepted ?? coded));
    if (!aboutTheName) {
      const message = "nothing shows that the refusal is about the name";
      const details = {
        server: outcome.words
      };
      return [
        ...outcome.findings,
        skip("call.unknown", "proves-nothing", message, details)
      ];
    }
    if (outcome.findings.some(({ check }) => check === "rpc.error-code")) return outcome.findings;
    return [
      ...outcome.findings,
      unknownCodeFault(subject, outcome, state) ?? pass("call.unknown")
    ];
  }
  function unknownCodeFault(subject, refusal2, state) {
    if (subject.kind === "tool") return codeSlip(refusal2);
    if (subject.kind === "prompt") return codeSlip(refusal2, [
      ERROR.invalidParams
    ]);
    if (state.era.name === "legacy") {
      return codeSlip(refusal2, [
        ERROR.legacyResourceNotFound,
        ERROR.invalidParams
      ]);
    }
    const slip = codeSlip(refusal2, [
      ERROR.invalidParams
    ]);
    return slip && {
      ...slip,
      check: "call.unknown",
      verdict: "fail"
    };
  }
  function codeSlip({ code, words: words2 }, due) {
    if (code === void 0 || (due ? due.includes(code) : code !== ERROR.internal)) return void 0;
    return warn("call.rejection-code", "the refusal has an error code that does not fit", {
      expected: (due ?? [
        ERROR.invalidParams
      ]).join(" or "),
      actual: String(code),
      server: words2
    });
  }
  function wronglyAccepted(expect, exchange) {
    const details = {
      expected: AN_ERROR,
      actual: "success",
      server: serverWords(exchange)
    };
    const place = expect.path.length > 0 ? ` at '${expect.path.join(".")}'` : "";
    const isExtra = expect.rule === "additionalProperties" || expect.rule === "unevaluatedProperties";
    const [verdict, check] = isExtra ? [
      warn,
      "call.extra-property"
    ] : [
      fail,
      "call.rejected"
    ];
    return verdict(check, `the server accepts a call that breaks ${expect.rule}${place}`, details);
  }
  function mentions(text, name) {
    const literal = name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const pattern = name.length > 2 ? `(?<!\\w)${literal}(?!\\w)` : `(?:['"\`./[]|: |\\bat )${literal}(?!\\w| \\w)|(?<!\\w)${literal}(?:['"\`:\\n]| is | must )`;
    return name !== "" && new RegExp(pattern).test(text);
  }

  // src/protocol/listings.ts
  var LISTINGS = {
    tools: {
      name: "tools",
      method: "tools/list",
      capability: "tools",
      field: "tools",
      identity: "name",
      noun: "tool"
    },
    resources: {
      name: "resources",
      method: "resources/list",
      capability: "resources",
      field: "resources",
      identity: "uri",
      noun: "resource"
    },
    resource_templates: {
      name: "resource_templates",
      method: "resources/templates/list",
      capability: "resources",
      field: "resourceTemplates",
      identity: "uriTemplate",
      noun: "resource template"
    },
    prompts: {
      name: "prompts",
      method: "prompts/list",
      capability: "prompts",
      field: "prompts",
      identity: "name",
      noun: "prompt"
    }
  };
  var Pager = class {
    listing;
    emptyCursorMayEnd;
    /** The first entry of each identity. */
    entries;
    /** Later entries with an identity already seen, unless they came on a page served again. */
    duplicates;
    /** Entries that are not objects or have no identity. */
    nameless;
    /** The cursor that came round again and ended the listing. */
    repeatedCursor;
    /** Why the listing is not whole. */
    incomplete;
    /** Whether another page is to be asked for. */
    more;
    cursor;
    cursors;
    identities;
    /** `emptyCursorMayEnd` is for the legacy era, where some servers mean "done" by `""`. */
    constructor(listing, emptyCursorMayEnd) {
      this.listing = listing;
      this.emptyCursorMayEnd = emptyCursorMayEnd;
      this.entries = [];
      this.duplicates = [];
      this.nameless = [];
      this.more = true;
      this.cursors = /* @__PURE__ */ new Set();
      this.identities = /* @__PURE__ */ new Set();
    }
    /** The params of the next request. */
    get params() {
      return this.cursor === void 0 ? void 0 : {
        cursor: this.cursor
      };
    }
    get mayBePastTheEnd() {
      return this.emptyCursorMayEnd && this.cursor === "";
    }
    /** Takes the result of a page. */
    add(result) {
      const page = result[this.listing.field];
      if (!Array.isArray(page)) return this.stop(`the result has no "${this.listing.field}" array`);
      const next = asString(result.nextCursor);
      const repeats = next !== void 0 && this.cursors.has(next);
      const servedAgain = repeats || this.mayBePastTheEnd;
      for (const entry of page) this.take(entry, servedAgain);
      const total = this.entries.length + this.duplicates.length + this.nameless.length;
      if (total > LIMITS.listingEntries) {
        return this.stop(`it is longer than the limit of ${LIMITS.listingEntries} entries`);
      }
      if (next === void 0 && (result.nextCursor ?? null) !== null) {
        return this.stop(`its nextCursor is ${show(result.nextCursor)}, not a string`);
      }
      if (repeats && !this.mayBePastTheEnd) this.repeatedCursor = next;
      this.more = next !== void 0 && !repeats;
      if (!this.more) return;
      this.cursors.add(this.cursor = next);
      if (this.cursors.size >= LIMITS.listingPages) {
        this.stop(`it is longer than the limit of ${LIMITS.listingPages} pages`);
      }
    }
    /** Takes the server's refusal of a page. */
    refused(reason) {
      if (this.mayBePastTheEnd) this.more = false;
      else this.stop(reason);
    }
    stop(reason) {
      this.incomplete = reason;
      this.more = false;
    }
    take(entry, servedAgain) {
      const identity = isObject(entry) ? asString(entry[this.listing.identity]) : void 0;
      if (!isObject(entry) || identity === void 0) {
        if (!servedAgain) this.nameless.push(entry);
      } else if (!this.identities.has(identity)) {
        this.identities.add(identity);
        this.entries.push(entry);
      } else if (!servedAgain) this.duplicates.push(entry);
    }
  };

  // src/common/secrets.ts
  var REDACTED = "[redacted]";
  var CREDENTIAL_NAME = /key|token|secret|auth|pass|pwd|credential|cookie|session|sig|bearer/i;
  function namesCredential(name) {
    return CREDENTIAL_NAME.test(name);
  }
  var Secrets = class {
    all = /* @__PURE__ */ new Set();
    credentials = /* @__PURE__ */ new Set();
    /** Remembers a value, given under the name of a header, variable, flag or parameter. */
    add(value, name = "") {
      const named = namesCredential(name);
      if (value.length < (named ? 4 : 6) || /^(true|false|none|null)$/i.test(value)) return;
      const credential = named && value.length >= 6 || looksRandom(value);
      for (const spelling of [
        value,
        JSON.stringify(value).slice(1, -1),
        urlEncoded(value)
      ]) {
        this.all.add(spelling);
        if (credential) this.credentials.add(spelling);
      }
      const afterScheme = /^(?:bearer|basic|token) +(\S+)$/i.exec(value)?.[1];
      if (afterScheme) this.add(afterScheme, "token");
    }
    /** A message without any known secret. Redact before cutting text short. */
    redact(text) {
      return replaceAll(text, this.all);
    }
    /** Data from a server without any known credential. The value itself when it holds none. */
    redactData(data) {
      if (this.credentials.size === 0) return data;
      const text = JSON.stringify(data);
      if (![
        ...this.credentials
      ].some((secret) => text.includes(secret))) return data;
      return mapStrings(data, (string2) => replaceAll(string2, this.credentials));
    }
  };
  function looksRandom(value) {
    const isPath = /^(?:[/~.]|[A-Za-z]:\\)/.test(value);
    const hasPassword = /^\w[\w+.-]*:\/\/[^/@]*:[^/@]*@/.test(value);
    const mixed = /\d/.test(value) && /[a-z]/i.test(value) && !/\s|:\/\//.test(value);
    return hasPassword || !isPath && mixed && value.length >= 12;
  }
  function urlEncoded(value) {
    return encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\uFFFD"));
  }
  function replaceAll(text, secrets) {
    const present = [
      ...secrets
    ].filter((secret) => text.includes(secret));
    present.sort((a, b) => b.length - a.length);
    return present.reduce((rest, secret) => rest.split(secret).join(REDACTED), text);
  }

  // src/checks/drift_change.ts
  function change(place, kind, before, after, summary = before === void 0 ? "was added" : after === void 0 ? "was removed" : "changed") {
    return {
      place,
      summary,
      before,
      after,
      class: kind
    };
  }
  function placeOf(parent, name) {
    return /^[\w$-]+$/.test(name) ? `${parent}.${name}` : `${parent}[${JSON.stringify(name)}]`;
  }
  function membersOf(before, after) {
    const unmatched = new Set(Object.keys(after).filter((name) => getOwn(before, name) === void 0));
    const redacted = [
      ...unmatched
    ].filter((name) => name.includes(REDACTED));
    const members = [];
    for (const [name, old] of Object.entries(before)) {
      if (old === void 0) continue;
      let partner = name;
      if (getOwn(after, name) === void 0) {
        for (const other of name.includes(REDACTED) ? unmatched : redacted) {
          if (!sameValue(name, other) || !unmatched.delete(other)) continue;
          partner = other;
          break;
        }
      }
      members.push([
        name,
        old,
        getOwn(after, partner)
      ]);
    }
    for (const name of unmatched) members.push([
      name,
      void 0,
      after[name]
    ]);
    return members.sort((a, b) => a[0] < b[0] ? -1 : 1);
  }
  function sameValue(before, after) {
    if (before === after) return true;
    if (typeof before === "string" && typeof after === "string") {
      return hides(before, after) || hides(after, before);
    }
    if (Array.isArray(before) && Array.isArray(after)) {
      return before.length === after.length && before.every((it, at) => sameValue(it, after[at]));
    }
    return isObject(before) && isObject(after) && membersOf(before, after).every(([, old, now]) => sameValue(old, now));
  }
  function hides(redacted, text) {
    if (!redacted.includes(REDACTED)) return false;
    const [first = "", ...middle] = redacted.split(REDACTED);
    const last = middle.pop();
    if (!text.startsWith(first) || !text.endsWith(last)) return false;
    let end = first.length;
    for (const part of middle) {
      const start = text.indexOf(part, end + 1);
      if (start < 0) return false;
      end = start + part.length;
    }
    return end < text.length - last.length;
  }
  function keyed(values, keyOf) {
    return Object.fromEntries(values.map((value) => [
      keyOf(value),
      value
    ]));
  }

  // src/checks/drift_keywords.ts
  var WORDING = /^(title|description|markdownDescription|examples?|\$comment|\$schema)$/;
  var ANNOTATION = /^(default|deprecated|readOnly|writeOnly|discriminator|\$id|\$anchor|x-(?!mcp-header$).*)$/;
  var LOWER_BOUND = /^(min(imum|Length|Items|Properties)|exclusiveMinimum)$/;
  var UPPER_BOUND = /^(max(imum|Length|Items|Properties|Contains)|exclusiveMaximum)$/;
  var ZERO_BY_DEFAULT = /^min(Length|Items|Properties)$/;
  var FALSE_BY_DEFAULT = /^(uniqueItems|deprecated|readOnly|writeOnly|nullable)$/;
  var RESTRICTION = /^(type|enum|const|pattern|format|multipleOf|uniqueItems|contains|not|(all|any|one)Of)$/;
  function effectOf(keyword, oldValue, newValue) {
    const before = withoutDefault(keyword, oldValue);
    const after = withoutDefault(keyword, newValue);
    if (sameValue(before, after)) return void 0;
    if (WORDING.test(keyword)) return "rewords";
    if (ANNOTATION.test(keyword)) return "annotates";
    const lower = LOWER_BOUND.test(keyword);
    const bound = lower || UPPER_BOUND.test(keyword);
    if (before === void 0 || after === void 0) {
      if (!bound && !RESTRICTION.test(keyword)) return "shifts";
      return before === void 0 ? "narrows" : "widens";
    }
    if (keyword === "enum") return effectOnSet(asArray(before), asArray(after));
    if (keyword === "type") return effectOnSet(typesIn(before), typesIn(after));
    if (keyword === "dependentRequired") {
      return sameValue(pairsIn(before), pairsIn(after)) ? void 0 : "shifts";
    }
    if (typeof before !== "number" || typeof after !== "number") return "shifts";
    if (bound) return after > before === lower ? "narrows" : "widens";
    if (keyword !== "multipleOf") return "shifts";
    return after % before === 0 ? "narrows" : before % after === 0 ? "widens" : "shifts";
  }
  function withoutDefault(keyword, value) {
    const isDefault = value === 0 && ZERO_BY_DEFAULT.test(keyword) || value === false && FALSE_BY_DEFAULT.test(keyword) || keyword === "$schema" && typeof value === "string" && value.includes("/2020-12/");
    return isDefault ? void 0 : value;
  }
  function effectOnSet(before, after) {
    const members = membersOf(keyed(before, canonical), keyed(after, canonical));
    const gains = members.some(([, old]) => old === void 0);
    if (members.some(([, , now]) => now === void 0)) return gains ? "shifts" : "narrows";
    return gains ? "widens" : void 0;
  }
  function typesIn(type) {
    const types = [
      type
    ].flat();
    return types.includes("number") ? [
      ...types,
      "integer"
    ] : types;
  }
  function pairsIn(dependentRequired) {
    return Object.entries(dependentRequired ?? {}).flatMap(([name, needed]) => asArray(needed).map((other) => canonical([
      name,
      other
    ]))).sort();
  }

  // src/checks/drift_unions.ts
  var LIKENESSES = [
    ({ written }) => canonical(written),
    ({ written }) => fingerprint(written),
    ({ resolved }) => fingerprint(resolved),
    ({ written }) => canonical(asObject(written).$ref),
    ({ resolved }) => kindOf(resolved) + Object.keys(asObject(resolved.properties)).sort().join(),
    ({ resolved }) => kindOf(resolved)
  ];
  function pairBranches(before, after) {
    const partners = /* @__PURE__ */ new Map();
    const free = new Set(after);
    const pairBy = (likeness) => {
      const candidates = /* @__PURE__ */ new Map();
      for (const branch of [
        ...free
      ].reverse()) {
        const key = likeness(branch);
        if (key !== "") (candidates.get(key) ?? candidates.set(key, []).get(key)).push(branch);
      }
      for (const branch of before) {
        const partner = partners.has(branch) ? void 0 : candidates.get(likeness(branch))?.pop();
        if (partner && free.delete(partner)) partners.set(branch, partner);
      }
    };
    LIKENESSES.forEach(pairBy);
    if (free.size === 1 && before.length === after.length) pairBy(() => "the last one");
    return [
      ...before.map((branch) => [
        branch.written,
        partners.get(branch)?.written
      ]),
      ...[
        ...free
      ].map((branch) => [
        void 0,
        branch.written
      ])
    ];
  }
  function areExclusive(branches) {
    const toldApartBy = (mark) => {
      const marks = branches.map(({ resolved }) => canonical(mark(resolved)));
      return !marks.includes("") && new Set(marks).size === marks.length;
    };
    const tags = Object.keys(asObject(branches[0]?.resolved.properties));
    return toldApartBy(constantOf) || toldApartBy(({ type }) => type === "integer" ? "number" : Array.isArray(type) ? void 0 : type) || tags.some((tag) => toldApartBy((it) => constantOf(getOwn(asObject(it.properties), tag))));
  }
  function asUnionLike(schema, other) {
    const constrains = (keyword) => !WORDING.test(keyword) && !ANNOTATION.test(keyword);
    const otherIsUnion = Object.keys(other).filter(constrains).join() === "anyOf";
    if (!otherIsUnion || schema.type === void 0 || schema.anyOf) return schema;
    const entries = Object.entries(schema);
    const rules = Object.fromEntries(entries.filter(([keyword]) => constrains(keyword)));
    const listsValues = rules.enum !== void 0 || rules.const !== void 0;
    return {
      ...Object.fromEntries(entries.filter(([keyword]) => !constrains(keyword))),
      anyOf: [
        schema.type
      ].flat().map((type) => type === "null" && !listsValues ? {
        type
      } : {
        ...rules,
        type
      })
    };
  }
  function constantOf(schema) {
    const { const: constant, enum: members } = asObject(schema);
    return asArray(members).length === 1 ? asArray(members)[0] : constant;
  }
  function kindOf(schema) {
    const tags = Object.entries(asObject(schema.properties)).map(([name, property]) => [
      name,
      constantOf(property)
    ]);
    return fingerprint([
      schema.type ?? null,
      constantOf(schema) ?? null,
      Object.fromEntries(tags)
    ]);
  }
  function fingerprint(value) {
    if (Array.isArray(value)) return `[${value.map(fingerprint).sort().join()}]`;
    if (!isObject(value)) return canonical(value);
    const keys = Object.keys(value).filter((key) => value[key] !== void 0).sort();
    return `{${keys.map((key) => `${key}:${fingerprint(value[key])}`).join()}}`;
  }

  // src/checks/drift_schema.ts
  var MOST_INLINED = 1e4;
  function compareSchemas(root) {
    return new Comparison(root).run();
  }
  var Comparison = class {
    root;
    changes;
    // A queue, since a chain of references can be longer than the stack is deep.
    queue;
    seen;
    inlined;
    definitionsCompared;
    constructor(root) {
      this.root = root;
      this.changes = /* @__PURE__ */ new Map();
      this.queue = [];
      this.seen = /* @__PURE__ */ new Map();
      this.inlined = 0;
      this.definitionsCompared = false;
    }
    run() {
      this.enqueue(this.root);
      for (const pair of this.queue) this.compare(pair);
      return [
        ...this.changes.values()
      ].sort((a, b) => a.place < b.place ? -1 : 1);
    }
    enqueue(pair) {
      if (isObject(pair.before) || isObject(pair.after)) {
        const partners = this.seen.get(pair.before) ?? /* @__PURE__ */ new Map();
        const earlier = partners.get(pair.after);
        if (earlier === pair.tolerated || earlier === "nothing") return;
        this.seen.set(pair.before, partners.set(pair.after, pair.tolerated));
      }
      this.queue.push(pair);
    }
    report(pair, effect, summary) {
      if (!effect || this.changes.get(pair.place)?.class === "breaking") return;
      const harmless = effect === "annotates" || effect === pair.tolerated;
      const kind = effect === "rewords" ? "wording" : harmless ? "compatible" : "breaking";
      if (pair.before !== void 0 && pair.after !== void 0) {
        summary ??= effect === "narrows" ? "was narrowed" : effect === "widens" ? "was widened" : void 0;
      }
      this.changes.set(pair.place, change(pair.place, kind, pair.before, pair.after, summary));
    }
    compare(pair) {
      const { before = true, after = true } = pair;
      if ([
        before,
        after
      ].some((schema) => schema !== true && !isObject(schema))) {
        const effect = after === false ? "narrows" : before === false ? "widens" : "shifts";
        return this.report(pair, sameValue(before, after) ? void 0 : effect);
      }
      if (this.followReferences(pair)) return;
      const old = asUnionLike(asObject(before), asObject(after));
      const now = asUnionLike(asObject(after), old);
      const listsValues = old.enum !== void 0 || now.enum !== void 0;
      const [first, second] = listsValues ? [
        withEnum(old),
        withEnum(now)
      ] : [
        old,
        now
      ];
      for (const [keyword, before2, after2] of membersOf(first, second)) {
        this.compareKeyword(keyword, {
          ...pair,
          place: placeOf(pair.place, keyword),
          before: before2,
          after: after2
        });
      }
      this.compareProperties(pair, old, now);
    }
    /** True when the pair was replaced by one with its references written out. */
    followReferences(pair) {
      const [oldRef, newRef] = [
        asObject(pair.before).$ref,
        asObject(pair.after).$ref
      ];
      const before = resolve(oldRef, this.root.before);
      const after = resolve(newRef, this.root.after);
      if (oldRef === newRef && before !== void 0 && after !== void 0) {
        const place = pathOf(oldRef).reduce(placeOf, this.root.place);
        this.enqueue({
          ...pair,
          place,
          before,
          after
        });
      } else if ((before ?? after) !== void 0 && this.inlined++ < MOST_INLINED) {
        this.queue.push({
          ...pair,
          before: inline(pair.before, before),
          after: inline(pair.after, after)
        });
        return true;
      } else if (!this.definitionsCompared && (oldRef ?? newRef ?? asObject(pair.after).$dynamicRef)) {
        const [before2, after2] = [
          this.root.before,
          this.root.after
        ].map(definitionsOf);
        const place = `${this.root.place}.$defs`;
        this.compareMembers({
          place,
          before: before2,
          after: after2,
          tolerated: "nothing"
        });
        this.definitionsCompared = true;
      }
      return false;
    }
    /** Compares the subschemas of a map or of a tuple. */
    compareMembers(pair) {
      for (const [name, before, after] of membersOf(Object(pair.before), Object(pair.after))) {
        const member = {
          ...pair,
          place: placeOf(pair.place, name),
          before,
          after
        };
        if (Array.isArray(before) && Array.isArray(after)) {
          this.report(member, effectOf("enum", before, after) && "shifts");
        } else if (before === void 0 || after === void 0) this.report(member, "shifts");
        else this.enqueue(member);
      }
    }
    compareKeyword(keyword, pair) {
      const { before, after } = pair;
      if (/^(properties|required|\$defs|definitions)$/.test(keyword)) return;
      if (/^(all|any|one)Of$/.test(keyword)) {
        if (Array.isArray(before) && Array.isArray(after)) return this.compareBranches(keyword, pair);
      } else if (/^(not|if|contains)$/.test(keyword)) {
        if (before !== void 0 && after !== void 0) {
          return this.enqueue({
            ...pair,
            tolerated: "nothing"
          });
        }
      } else if (SCHEMA_MAP_KEYWORDS.has(keyword)) return this.compareMembers(pair);
      else if (SCHEMA_KEYWORDS.has(keyword)) {
        if (!Array.isArray(before) && !Array.isArray(after)) return this.enqueue(pair);
        if (Array.isArray(before) && Array.isArray(after)) return this.compareMembers(pair);
      }
      this.report(pair, effectOf(keyword, before, after));
    }
    compareBranches(keyword, pair) {
      const old = branchesOf(pair.before, this.root.before);
      const now = branchesOf(pair.after, this.root.after);
      const overlaps = keyword === "oneOf" && !(areExclusive(old) && areExclusive(now));
      const tolerated = overlaps ? "nothing" : pair.tolerated;
      pairBranches(old, now).forEach(([before, after], index) => {
        const branch = {
          place: `${pair.place}[${index}]`,
          before,
          after,
          tolerated
        };
        if (before !== void 0 && after !== void 0) return this.enqueue(branch);
        this.report(branch, before === void 0 === (keyword === "allOf") ? "narrows" : "widens");
      });
    }
    compareProperties(parent, old, now) {
      const requiredChanges = /* @__PURE__ */ new Map();
      const [wasRequired, isRequired] = [
        old,
        now
      ].map((it) => keyed(asArray(it.required), nameOf));
      for (const [name, before, after] of membersOf(wasRequired, isRequired)) {
        if (before === void 0 || after === void 0) {
          requiredChanges.set(name, after !== void 0);
        }
      }
      const properties = membersOf(asObject(old.properties), asObject(now.properties));
      for (const [name, before, after] of properties) {
        const pair = {
          ...parent,
          place: placeOf(`${parent.place}.properties`, name),
          before,
          after
        };
        if (before !== void 0 && after !== void 0) {
          this.enqueue(pair);
          continue;
        }
        if (after === void 0) this.report(pair, "shifts");
        else if (requiredChanges.get(name)) {
          this.report(pair, "narrows", "was added, and is required");
        } else if (getOwn(wasRequired, name) !== void 0) this.report(pair, "narrows");
        else this.report(pair, parent.tolerated === "nothing" ? "shifts" : "annotates");
        requiredChanges.delete(name);
      }
      for (const [name, after] of requiredChanges) {
        const place = placeOf(`${parent.place}.required`, name);
        const summary = after ? "is now required" : "is no longer required";
        this.report({
          ...parent,
          place,
          before: !after,
          after
        }, after ? "narrows" : "widens", summary);
      }
    }
  };
  function nameOf(value) {
    return typeof value === "string" ? value : canonical(value);
  }
  function withEnum(schema) {
    if (schema.enum !== void 0 || schema.const === void 0) return schema;
    return {
      ...schema,
      const: void 0,
      enum: [
        schema.const
      ]
    };
  }
  function definitionsOf(root) {
    return {
      ...asObject(asObject(root).definitions),
      ...asObject(asObject(root).$defs)
    };
  }
  function branchesOf(union, root) {
    return asArray(union).map((written) => ({
      written,
      resolved: asObject(inline(written, resolve(asObject(written).$ref, root)))
    }));
  }
  function pathOf(reference) {
    if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return void 0;
    try {
      const names = decodeURIComponent(reference).split("/").slice(1);
      return names.map((name) => name.replace(/~1/g, "/").replace(/~0/g, "~"));
    } catch {
      return void 0;
    }
  }
  function resolve(reference, root) {
    return pathOf(reference)?.reduce((at, name) => getOwn(Object(at), name), root);
  }
  function inline(schema, target) {
    if (target === void 0) return schema;
    const { $ref: _, ...siblings } = asObject(schema);
    const keywords = Object.keys(siblings);
    if (keywords.length === 0) return target;
    const merges = isObject(target) && keywords.every((keyword) => WORDING.test(keyword) || getOwn(target, keyword) === void 0);
    if (merges) return {
      ...target,
      ...siblings
    };
    return {
      ...siblings,
      allOf: [
        ...asArray(siblings.allOf),
        target
      ]
    };
  }

  // src/checks/drift.ts
  var SAFETY_DEFAULTS = {
    readOnlyHint: false,
    destructiveHint: true,
    idempotentHint: false,
    openWorldHint: true
  };
  var VOLATILE = /^(_meta|size|lastModified)$/;
  function failsAt(change2, level) {
    if (level === "all" || change2.class === "breaking") return true;
    return level === "schema" && change2.class === "compatible" && !change2.addition;
  }
  function compareListing(listing, before, after) {
    const { identity, noun } = LISTINGS[listing];
    const byIdentity = (entries) => keyed(entries, (entry) => asString(entry[identity]) ?? "");
    return membersOf(byIdentity(before), byIdentity(after)).flatMap(([name, old, now]) => {
      const place = `${noun} ${/^[^\s"]+$/.test(name) ? name : JSON.stringify(name)}`;
      if (old === void 0 || now === void 0) return addedOrRemoved(place, old, now);
      if (JSON.stringify(old) === JSON.stringify(now)) return [];
      return compareFields("", old, now).map((it) => ({
        ...it,
        place: `${place}: ${it.place.replace(/^\./, "")}`
      }));
    });
  }
  function compareCapabilities(before, after) {
    const compare = (parent, before2, after2) => membersOf(before2, after2).flatMap(([name, ...values]) => {
      const place = placeOf(parent, name);
      const [old, now] = values.map((value) => value === false ? void 0 : value ?? void 0);
      if (isObject(old) && isObject(now)) return compare(place, old, now);
      if (sameValue(old, now)) return [];
      if (old === void 0 || now === void 0) return addedOrRemoved(place, old, now);
      return change(place, "breaking", old, now);
    });
    return compare("capabilities", before, after);
  }
  function addedOrRemoved(place, before, after) {
    if (after === void 0) return change(place, "breaking", before, after);
    return {
      ...change(place, "compatible", before, after),
      addition: true
    };
  }
  function compareFields(parent, before, after) {
    return membersOf(asObject(before), asObject(after)).flatMap(([field, old, now]) => compareField(placeOf(parent, field), field, old ?? void 0, now ?? void 0));
  }
  function compareField(place, field, before, after) {
    if (VOLATILE.test(field) || sameValue(before, after)) return [];
    const graded = (breaks) => [
      change(place, breaks ? "breaking" : "compatible", before, after)
    ];
    const dangerous = getOwn(SAFETY_DEFAULTS, field);
    if (dangerous !== void 0) {
      return (before ?? dangerous) === (after ?? dangerous) ? [] : graded(after !== !dangerous);
    }
    switch (field) {
      case "inputSchema":
        return compareSchemas({
          place,
          before,
          after,
          tolerated: "widens"
        });
      case "outputSchema":
        if (before === void 0 || after === void 0) return graded(after === void 0);
        return compareSchemas({
          place,
          before,
          after,
          tolerated: "narrows"
        });
      case "annotations":
      case "execution":
        return compareFields(place, before, after);
      case "arguments":
        return compareArguments(place, before, after);
      case "required":
        return !before === !after ? [] : graded(!!after);
      case "taskSupport":
        return (before ?? "forbidden") === (after ?? "forbidden") ? [] : graded(after !== "optional");
      case "mimeType":
        return graded(before !== void 0);
      case "audience":
      case "icons":
        if (sameValue(inOrder(before), inOrder(after))) return [];
    }
    return [
      change(place, "wording", before, after)
    ];
  }
  function compareArguments(parent, ...lists) {
    const [before, after] = lists.map((list) => keyed(asArray(list), (argument) => asString(asObject(argument).name) ?? ""));
    return membersOf(before, after).flatMap(([name, old, now]) => {
      const place = placeOf(parent, name);
      if (old !== void 0 && now !== void 0) return compareFields(place, old, now);
      const breaks = now === void 0 || asObject(now).required;
      return change(place, breaks ? "breaking" : "compatible", old, now);
    });
  }
  function inOrder(list) {
    return asArray(list).map(canonical).sort();
  }

  // src/checks/changes.ts
  function judgeChanges(check, changes, level) {
    const failures = changes.filter((change2) => failsAt(change2, level)).map((change2) => fail(check, `${change2.place}: ${change2.summary} (${change2.class})`, {
      at: change2.place,
      expected: show(change2.before),
      actual: show(change2.after)
    }));
    return failures.length > 0 ? failures : [
      pass(check)
    ];
  }

  // src/checks/session.ts
  function inSession(message, era, session) {
    return {
      body: JSON.stringify(message),
      id: isRequest(message) ? message.id : void 0,
      headers: era.headers(message, {
        sessionId: session?.id
      })
    };
  }
  function sessionIdIn(exchange) {
    return exchange.http?.headers[HEADER.session.toLowerCase()];
  }
  function isLegacyVersion(version) {
    return typeof version === "string" && VERSIONS.includes(version) && eraOf(version).name === "legacy";
  }
  function sessionFrom(exchange, id, proposed) {
    const result = replyIn(exchange, id)?.result;
    if (!result) return void 0;
    const answered = asObject(result).protocolVersion;
    const version = isLegacyVersion(answered) ? answered : proposed;
    return {
      id: sessionIdIn(exchange),
      version,
      unfinished: true
    };
  }
  function* beginSession(state) {
    if (state.session || !state.era.openedNotification) return void 0;
    const { era } = state;
    const opening = inSession(era.opening(state.nextId()), era, void 0);
    const exchange = yield opening;
    state.session = sessionFrom(exchange, opening.id, era.version);
    return state.session ? void 0 : exchange;
  }
  function* openSession(state) {
    const refusal2 = yield* beginSession(state);
    const { era, session } = state;
    if (session?.unfinished) {
      session.unfinished = false;
      yield inSession(era.openedNotification, era, session);
    }
    return refusal2;
  }
  function* resumeSession(state, session) {
    const era = eraOf(session.version);
    const exchange = yield inSession(era.request(state.nextId(), "ping"), era, session);
    if (exchange.http?.status === 200) state.session = session;
  }
  function deletion(session) {
    const headers = eraOf(session.version).headers({}, {
      sessionId: session.id
    });
    return {
      body: "",
      httpMethod: "DELETE",
      headers
    };
  }
  function noteDeletion(state, exchange) {
    if ((exchange.http?.status ?? 500) >= 300) return;
    state.endedSession = state.session;
    state.session = void 0;
  }
  function* closeSession(state) {
    if (state.session?.id) noteDeletion(state, yield deletion(state.session));
  }

  // src/checks/rules.ts
  var MISMATCH = {
    statuses: [
      400
    ],
    codes: [
      ERROR.headerMismatch
    ]
  };
  var UNAUTHORIZED = {
    statuses: [
      401
    ],
    challenge: true
  };
  function refusalRule({ check, anyStatus }, era) {
    const rules = {
      "rpc.unknown-method": {
        statuses: era.name === "modern" ? [
          404
        ] : void 0,
        codes: [
          ERROR.methodNotFound
        ]
      },
      "rpc.malformed-json": {
        codes: [
          ERROR.parse
        ],
        bodyOptional: true,
        tolerates: "other-refusal"
      },
      "rpc.invalid-request": {
        // The official SDKs differ on which of these an invalid request is.
        codes: [
          ERROR.invalidRequest,
          ERROR.parse,
          ERROR.invalidParams,
          ERROR.headerMismatch
        ],
        bodyOptional: true,
        tolerates: "other-refusal"
      },
      "http.origin": {
        statuses: since(era.version, "2025-11-25") ? [
          403
        ] : [
          403,
          400,
          421
        ],
        tolerates: "anything"
      },
      "session.missing": {
        statuses: [
          400
        ],
        tolerates: "anything"
      },
      "session.ended": {
        statuses: [
          404
        ],
        tolerates: "other-refusal"
      },
      "version.header": {
        statuses: [
          400
        ]
      },
      // The version header then matches nothing. With no header, the request may be a legacy one.
      "meta.missing": anyStatus ? {} : {
        statuses: [
          400
        ],
        codes: [
          ERROR.invalidParams,
          ERROR.headerMismatch
        ]
      },
      "header.method": MISMATCH,
      "header.name": MISMATCH,
      "header.param": MISMATCH,
      "auth.no-token": UNAUTHORIZED,
      "auth.bad-token": UNAUTHORIZED
    };
    return rules[check] ?? {};
  }
  function judgeRule(expect, outgoing, exchange, state) {
    switch (expect.check) {
      case "lifecycle.notification":
        return [
          obstacleIn(exchange) ?? judgeNotification(exchange)
        ];
      case "lifecycle.ping":
        return judgePing(outgoing, exchange, state.era);
      case "session.delete":
        noteDeletion(state, exchange);
        return [
          obstacleIn(exchange) ?? judgeDeletion(exchange)
        ];
    }
    const rule = refusalRule(expect, state.era);
    if (rule.challenge && state.reported.has("lifecycle.open")) {
      return [
        skip(expect.check, "proves-nothing", "the server refused the real credentials too")
      ];
    }
    return judgeRefusal(expect, rule, outgoing, exchange, state.era);
  }
  function judgeRefusal({ check, anyStatus }, rule, outgoing, exchange, era) {
    const obstacle = obstacleIn(exchange, rule.challenge ? [
      401,
      403
    ] : rule.statuses);
    if (obstacle) return [
      obstacle
    ];
    const status = anyStatus ? void 0 : exchange.http?.status;
    const reply = replyIn(exchange, outgoing.id);
    const error = reply?.jsonrpc === void 0 && rule.bodyOptional ? void 0 : reply?.error;
    const refused = (status ?? 0) >= 400 || error !== void 0;
    const statusFits = status === void 0 || (rule.statuses?.includes(status) ?? true);
    const codeFits = !rule.codes || (error === void 0 ? rule.bodyOptional : rule.codes.includes(asObject(error).code));
    const challengeFits = !rule.challenge || !!exchange.http?.headers["www-authenticate"];
    if (refused && statusFits && codeFits && challengeFits) {
      if (!rule.codes || error === void 0) return [
        pass(check)
      ];
      const mayLackId = (reply.id ?? null) === null && check !== "rpc.unknown-method";
      const envelope = mayLackId || rule.bodyOptional ? errorFaults(error, era) : readAnswer(exchange, outgoing.id, era).findings;
      return [
        ...envelope,
        pass(check)
      ];
    }
    const tolerated = rule.tolerates === "anything" || rule.tolerates !== void 0 && refused;
    const message = refused ? "the request is refused in the wrong way" : "the request is accepted";
    return [
      (tolerated ? warn : fail)(check, message, {
        expected: describe(rule, status !== void 0),
        actual: outcomeOf(exchange) + (challengeFits || !refused ? "" : ", and no challenge"),
        server: refused ? serverWords(exchange) : void 0
      })
    ];
  }
  function describe(rule, withStatus) {
    const parts = [
      withStatus && rule.statuses && `HTTP ${rule.statuses[0]}`,
      rule.codes && `error ${rule.codes[0]}`,
      rule.challenge && "a WWW-Authenticate header"
    ];
    return parts.filter(Boolean).join(" with ") || "an error";
  }
  function judgeNotification({ http, messages, noise }) {
    if (!http || http.status === 202 && messages.length === 0) {
      return pass("lifecycle.notification");
    }
    return fail("lifecycle.notification", "a notification must be acknowledged, not answered", {
      expected: "HTTP 202 with no body",
      actual: `HTTP ${http.status}${messages.length + noise.length > 0 ? " with a body" : ""}`,
      server: messages.length > 0 ? show(messages[0]) : noise[0]
    });
  }
  function judgePing(outgoing, exchange, era) {
    const { findings, result, error } = readAnswer(exchange, outgoing.id, era);
    if (!result && !error) return findings;
    if (result && Object.keys(result).every((key) => key === "_meta" || key === "resultType")) {
      return [
        ...findings,
        pass("lifecycle.ping")
      ];
    }
    const details = {
      expected: "{}",
      actual: outcomeOf(exchange),
      server: serverWords(exchange)
    };
    return [
      ...findings,
      fail("lifecycle.ping", "ping does not get an empty result", details)
    ];
  }
  function judgeDeletion(exchange) {
    const status = exchange.http?.status ?? 200;
    if (status < 300 || status === 405) return pass("session.delete");
    return warn("session.delete", "the server neither ends the session nor says that it cannot", {
      expected: "HTTP 2xx or 405",
      actual: `HTTP ${status}`,
      server: serverWords(exchange)
    });
  }

  // src/checks/lifecycle.ts
  function judgeOpening(expect, outgoing, exchange, state) {
    const { version } = state.settings;
    state.reported.clear();
    if (eraOf(version).openedNotification) {
      state.session = sessionFrom(exchange, outgoing.id, version);
    }
    const { era } = state;
    const { findings, result, error } = readAnswer(exchange, outgoing.id, era);
    if (!result) {
      state.reported.add("lifecycle.open");
      if (!error) return findings;
      const details = {
        expected: "a result",
        server: serverWords(exchange)
      };
      return [
        ...findings,
        fail("lifecycle.open", `${era.openingMethod} is refused`, details)
      ];
    }
    const sessionId = sessionIdIn(exchange);
    if (era.name === "legacy" && sessionId !== void 0 && !/^[!-~]+$/.test(sessionId)) {
      const message = "the session id has characters other than visible ASCII";
      findings.push(fail("session.id", message, {
        actual: show(sessionId)
      }));
    }
    const changes = compareCapabilities(expect.capabilities, era.readGreeting(result).capabilities);
    return [
      ...findings,
      ...judgeGreeting({
        kind: "version",
        version,
        spoken: "yes"
      }, era, result),
      ...judgeChanges("drift.capabilities", changes, expect.drift)
    ];
  }
  function* judgeVersion(expect, outgoing, exchange, state) {
    const { version, spoken } = expect;
    const modern = (spoken === "never" ? state.era : eraOf(version)).name === "modern";
    if (modern && spoken === "never") return judgeUnsupported(expect, outgoing, exchange, state);
    const obstacle = obstacleIn(exchange);
    if (obstacle) return [
      obstacle
    ];
    if (!replyIn(exchange, outgoing.id)?.result) return [
      refusedVersion(expect, exchange, state)
    ];
    const session = modern ? void 0 : sessionFrom(exchange, outgoing.id, LATEST_LEGACY_VERSION);
    if (session?.id) yield deletion(session);
    const era = session ? legacyEra(session.version) : modernEra(version);
    const { findings, result } = readAnswer(exchange, outgoing.id, era);
    if (!result) return findings;
    if (modern && spoken === "maybe" && !result.supportedVersions) {
      return [
        pass("version.negotiation")
      ];
    }
    return [
      ...findings,
      ...judgeGreeting(expect, era, result)
    ];
  }
  function judgeGreeting(expect, era, result) {
    const findings = judgeResult(era.openingMethod, result, era);
    const namesNone = era.readGreeting(result).versions.length === 0;
    const explained = namesNone && findings.some(({ verdict }) => verdict === "fail");
    return explained ? findings : [
      ...findings,
      negotiated(expect, era, result)
    ];
  }
  function negotiated(expect, era, result) {
    const { version, spoken } = expect;
    const { versions } = era.readGreeting(result);
    const actual = show(era.name === "modern" ? versions : versions[0]);
    const kept = versions.includes(version);
    if (spoken === "never" && kept) {
      const details = {
        expected: "a version that the server speaks",
        actual
      };
      return fail("version.unknown", "the server agrees to a version that does not exist", details);
    }
    if (!kept && (spoken === "yes" || era.name === "modern")) {
      const details = {
        expected: show(version),
        actual
      };
      return fail("version.negotiation", `the server does not keep to ${version}`, details);
    }
    if (era.name === "legacy" && !isLegacyVersion(versions[0])) {
      const details = {
        expected: "a revision that has initialize",
        actual
      };
      return fail("version.negotiation", "the server answers with an unknown version", details);
    }
    return pass(spoken === "never" ? "version.unknown" : "version.negotiation");
  }
  function refusedVersion(expect, exchange, state) {
    const check = expect.spoken === "never" ? "version.unknown" : "version.negotiation";
    const details = {
      actual: outcomeOf(exchange),
      server: serverWords(exchange)
    };
    if (expect.spoken === "yes") {
      const message2 = `the server refuses ${expect.version}, which its contract names`;
      return fail(check, message2, {
        expected: "a result",
        ...details
      });
    }
    if (eraOf(expect.version).name !== state.era.name) return pass(check);
    const message = "the server refuses a version instead of offering one that it speaks";
    return warn(check, message, {
      expected: "a result with another version",
      ...details
    });
  }
  function judgeUnsupported(expect, outgoing, exchange, state) {
    const rule = {
      statuses: [
        400
      ],
      codes: [
        ERROR.unsupportedVersion
      ]
    };
    const refusal2 = {
      check: "version.unknown",
      anyStatus: expect.anyStatus
    };
    const findings = judgeRefusal(refusal2, rule, outgoing, exchange, state.era);
    if (findings.some(({ verdict }) => verdict !== "pass")) return findings;
    const { supported, requested } = asObject(asObject(replyIn(exchange, outgoing.id)?.error).data);
    if (asArray(supported).includes(state.era.version) && requested === expect.version) {
      return findings;
    }
    return [
      fail("version.unknown", "the error does not say which versions the server speaks", {
        expected: `data.supported with ${state.era.version}, and data.requested`,
        server: serverWords(exchange)
      })
    ];
  }

  // src/checks/run_state.ts
  var RunState = class {
    settings;
    session;
    /** The session that DELETE ended. */
    endedSession;
    /** Undefined until the tools are listed. */
    barredTools;
    /** For each method: whether any control was accepted. Absent when none has run. */
    anyAccepted;
    /** The causes, not tied to one subject, that already have their one failure. */
    reported;
    subjects;
    extraRequests;
    lastEra;
    constructor(settings) {
      this.settings = settings;
      this.anyAccepted = /* @__PURE__ */ new Map();
      this.reported = /* @__PURE__ */ new Set();
      this.subjects = /* @__PURE__ */ new Map();
      this.extraRequests = 0;
    }
    /** The era as negotiated, which a changed server may make older than the suite's. */
    get era() {
      const version = this.session?.version ?? this.settings.version;
      if (this.lastEra?.version !== version) this.lastEra = eraOf(version);
      return this.lastEra;
    }
    /** What is known about a subject. A control starts from nothing, so that a run can repeat. */
    subject({ kind, name }, afresh = false) {
      const key = `${kind} ${name}`;
      if (afresh || !this.subjects.has(key)) {
        const { removed } = this.subjects.get(key) ?? {};
        this.subjects.set(key, {
          removed,
          refused: /* @__PURE__ */ new Set(),
          reported: /* @__PURE__ */ new Set()
        });
      }
      return this.subjects.get(key);
    }
    /** An id for a request of our own, which no case uses. */
    nextId() {
      return `mcp2postman-${++this.extraRequests}`;
    }
  };
  function isNews(reported, cause) {
    return reported.size < reported.add(cause).size;
  }

  // src/checks/read_only.ts
  var words = (text) => new Set(text.trim().split(/\s+/));
  var READS = words(`count describe fetch find get inspect list lookup query read retrieve search
  show view`);
  var WRITES = words(`activate add append apply approve assign attach ban buy cancel change clear
  click clone create deactivate decrement del delete destroy detach disable dismiss drop edit enable
  erase evict expire flush grant increment insert install invalidate invite kill logout mark migrate
  modify move mute overwrite pay pop prune publish purchase purge put reboot rebuild refund register
  reindex reject remove rename reorder replace reply reset restart restore revert revoke rm rollback
  rotate save sell send set shutdown start stop submit subscribe sync terminate toggle truncate
  update upload upsert wipe withdraw write`);
  var WRITES_WHEN_LEADING = words(`archive block book charge close comment commit copy deploy fork
  import lock merge order patch pin post push schedule share store transfer`);
  var OTHER_ACTIONS = words(`accept ack acknowledge build call clean cleanup complete configure
  confirm connect consume convert do download empty exec execute export finish fix flag follow force
  format generate index init invoke launch load make manage new open process refresh release
  resolve retry run select shuffle sort switch tag track trigger trim use`);
  var COMPUTES = words("add append decrement increment merge order replace reorder rotate truncate");
  var PLAIN_DATA = words(`calc calculator date dates days float floats int integer integers ints math
  matrices num number numbers nums string strings text two values vectors`);
  var JOINS = words("and or then n");
  function isIn(verbs, word) {
    return verbs.has(word) || verbs.has(word.replace(/^(?:un|re)(?=...)/, ""));
  }
  function isReadOnly(tool) {
    const { readOnlyHint, destructiveHint } = asObject(tool.annotations);
    const name = wordsOf(asString(tool.name) ?? "");
    if (readOnlyHint === true) return !plainlyWrites(name);
    if ((readOnlyHint ?? null) !== null || destructiveHint) return false;
    return plainlyReads(name) && !describesWriting(asString(tool.description) ?? "");
  }
  function plainlyWrites(name) {
    if (name.every((word) => COMPUTES.has(word) || PLAIN_DATA.has(word))) return false;
    const firstRead = name.findIndex((word) => READS.has(word));
    return name.some((word, index) => {
      const joined = JOINS.has(name[index - 1] ?? "");
      const isObjectOfReading = firstRead >= 0 && index > firstRead + 1 && !joined;
      if (isIn(WRITES, word)) return !isObjectOfReading;
      return isIn(WRITES_WHEN_LEADING, word) && (joined || index <= 1 && firstRead < 0);
    });
  }
  function plainlyReads(name) {
    const at = name.findIndex((word) => READS.has(word));
    if (at < 0 || at > 1) return false;
    const verb = name[at];
    const rest = name.slice(at + 1);
    if (rest.some((word) => JOINS.has(word) || isIn(WRITES, word))) return false;
    if (verb === "query" && rest.every((word) => /^(?:sql|db|database|raw)$/.test(word))) {
      return false;
    }
    const lastActs = rest.length === 1 && isIn(WRITES_WHEN_LEADING, rest[0]);
    if (lastActs && /^(?:list|view|count|search|query)$/.test(verb)) return false;
    if (at === 0) return true;
    const prefixActs = [
      WRITES,
      WRITES_WHEN_LEADING,
      OTHER_ACTIONS
    ].some((it) => isIn(it, name[0]));
    const verbMayBeNoun = rest.length === 0 && /^(?:list|view|count|read|fetch)$/.test(verb);
    return !prefixActs && !verbMayBeNoun;
  }
  function describesWriting(description) {
    const first = /^\W*([a-z]+)/i.exec(description)?.[1]?.toLowerCase() ?? "";
    return WRITES.has(first) || WRITES.has(first.replace(/s$/, ""));
  }

  // src/checks/tool_listing.ts
  var HOW_TO_ALLOW_WRITES = "use --allow-writes or --allow-tool GLOB, or set the collection variable allowWrites to true";
  function annotationProblems(tool, era) {
    return era.name === "modern" ? readMirrors(tool.inputSchema).problems : [];
  }
  function barredTools(pager, era) {
    const barred = /* @__PURE__ */ new Map();
    for (const tool of [
      ...pager.entries,
      ...pager.duplicates
    ]) {
      const name = String(tool.name);
      if (annotationProblems(tool, era).length > 0) barred.set(name, "invalid");
      else if (!isReadOnly(tool) && !barred.has(name)) barred.set(name, "writes");
    }
    return barred;
  }
  function judgeTools(expect, tools, state) {
    const findings = [];
    for (const tool of tools) {
      const at = String(tool.name);
      const [problem] = annotationProblems(tool, state.era);
      if (problem) findings.push(fail("listing.header-annotation", `tool ${at}: ${problem}`, {
        at
      }));
      if (since(state.era.version, "2025-11-25") && !/^[\w.-]{1,128}$/.test(at)) {
        const details = {
          at,
          expected: "1 to 128 letters, digits, '_', '-' or '.'"
        };
        findings.push(warn("listing.tool-name", `tool ${at} has a name to avoid`, details));
      }
    }
    for (const { tool, problem } of expect.brokenSchemas ?? []) {
      findings.push(warn("listing.schema", `tool ${tool}: ${problem}`, {
        at: tool
      }));
    }
    if (expect.allGuarded && !state.settings.allowWrites) {
      const message = `every selected tool may write, so none is tested; ${HOW_TO_ALLOW_WRITES}`;
      findings.push(fail("listing.callable", message));
    }
    return findings;
  }

  // src/checks/listing.ts
  var SUBJECT_KIND = {
    tools: "tool",
    resources: "resource",
    resource_templates: "template",
    prompts: "prompt"
  };
  function* judgeListing(expect, outgoing, exchange, state) {
    const listing = LISTINGS[expect.listing];
    const first = readAnswer(exchange, outgoing.id, state.era);
    if (expect.optional && first.error?.code === ERROR.methodNotFound) {
      const message = `the server does not implement ${listing.method}`;
      return [
        skip("listing.complete", "not-applicable", message)
      ];
    }
    const { pager, findings } = yield* readPages(listing, state, {
      ...first,
      exchange
    });
    const whole = pager.incomplete === void 0 && pager.repeatedCursor === void 0;
    if (listing.name === "tools") {
      state.barredTools = barredTools(pager, state.era);
      findings.push(...judgeTools(expect, pager.entries, state));
    }
    findings.push(...duplicatesIn(pager));
    if (pager.repeatedCursor !== void 0) {
      const details = {
        expected: "a new cursor, or none",
        actual: show(pager.repeatedCursor)
      };
      findings.push(fail("listing.cursor", "the pages go round in a loop", details));
    }
    if (!whole) return findings;
    noteRemovals(expect.entries, pager, state);
    const changes = compareListing(listing.name, expect.entries, pager.entries);
    return [
      ...findings,
      pass("listing.complete"),
      ...judgeChanges(`drift.${listing.name}`, changes, expect.drift)
    ];
  }
  function* listToolsOnce(state) {
    if (state.barredTools) return;
    const { pager } = yield* readPages(LISTINGS.tools, state);
    state.barredTools = barredTools(pager, state.era);
  }
  function* readPages(listing, state, first) {
    const pager = new Pager(listing, state.era.name === "legacy");
    const findings = [];
    const seen = /* @__PURE__ */ new Set();
    const scopes = /* @__PURE__ */ new Set();
    for (let page = first; pager.more; page = void 0) {
      page ??= yield* askForPage(listing, pager.params, state);
      const { result } = page;
      if (result) {
        pager.add(result);
        scopes.add(result.cacheScope);
      } else pager.refused(serverWords(page.exchange) ?? "no answer");
      if (!result && pager.incomplete === void 0) break;
      const judged = [
        ...page.findings,
        ...result ? judgeResult(listing.method, result, state.era) : []
      ];
      const explained = judged.some(({ verdict }) => verdict === "fail");
      findings.push(...judged.filter(({ check, verdict }) => isNews(seen, `${check} ${verdict}`)));
      if (pager.incomplete !== void 0 && !explained) {
        findings.push(fail("listing.complete", `${listing.method} failed: ${pager.incomplete}`));
      }
    }
    if (state.era.name === "modern" && scopes.size > 1 && isNews(seen, "result.cache fail")) {
      findings.push(fail("result.cache", "the pages of one listing differ in cacheScope"));
    }
    const stands = ({ check, verdict }) => verdict !== "pass" || !seen.has(`${check} fail`);
    return {
      pager,
      findings: findings.filter(stands)
    };
  }
  function* askForPage(listing, params, state) {
    const { era } = state;
    const outgoing = inSession(era.request(state.nextId(), listing.method, params), era, state.session);
    const exchange = yield outgoing;
    return {
      ...readAnswer(exchange, outgoing.id, era),
      exchange
    };
  }
  function noteRemovals(contract, { listing, entries }, state) {
    const kind = SUBJECT_KIND[listing.name];
    const live = new Set(entries.map((entry) => entry[listing.identity]));
    for (const { [listing.identity]: name } of contract) {
      state.subject({
        kind,
        name: String(name)
      }).removed = !live.has(name);
    }
  }
  function duplicatesIn({ listing, duplicates }) {
    const verdict = listing.identity === "name" ? fail : warn;
    const names = new Set(duplicates.map((entry) => String(entry[listing.identity])));
    return [
      ...names
    ].map((name) => verdict("listing.unique", `${listing.noun} ${name} is listed more than once`, {
      at: name
    }));
  }

  // src/checks/settle.ts
  var LONGEST_TEXT = 500;
  function settle(findings, state, known = []) {
    if (findings.every(({ verdict }) => verdict === "pass")) return findings;
    const secrets = state.settings.secrets();
    const fit = (text) => text === void 0 ? void 0 : oneLine(clip(secrets.redact(text), LONGEST_TEXT));
    const listed = new Set(known.map(({ check, at }) => `${check} ${at ?? ""}`));
    const settled = findings.map((finding) => {
      if (finding.verdict === "pass") return finding;
      const shown = {
        ...finding
      };
      for (const key of [
        "message",
        "expected",
        "actual",
        "server",
        "at"
      ]) {
        if (finding[key] !== void 0) shown[key] = fit(finding[key]);
      }
      if (shown.verdict === "warning" && state.settings.strict) shown.verdict = "fail";
      if (shown.verdict !== "fail" || !listed.has(`${shown.check} ${shown.at ?? ""}`)) return shown;
      return {
        ...shown,
        verdict: "skipped",
        reason: "known-failure"
      };
    });
    const skipped = settled.some(({ verdict }) => verdict === "skipped");
    return skipped ? settled.filter(({ verdict }) => verdict !== "pass") : settled;
  }

  // src/checks/valid_calls.ts
  function judgeValidCall(expect, outcome, state) {
    const subject = state.subject(expect.subject, expect.control);
    if (expect.control && outcome.kind !== "undecided") {
      subject.control = outcome.kind;
      const method = CALL_METHOD[expect.subject.kind];
      state.anyAccepted.set(method, state.anyAccepted.get(method) || outcome.kind === "accepted");
    }
    if (outcome.kind === "refused") return [
      ...outcome.findings,
      refusal(expect, outcome, subject)
    ];
    if (outcome.kind !== "accepted") return outcome.findings;
    const { outputSchema } = expect;
    return [
      ...outcome.findings,
      ...outputSchema === void 0 ? [] : judgeStructured(outcome.result, outputSchema, state),
      acceptance(expect, subject)
    ];
  }
  function acceptance(expect, subject) {
    if (!expect.adds || subject.control !== "refused" || !isNews(subject.reported, "optional")) {
      return pass("call.accepted");
    }
    const names = (expect.varies ?? []).map((name) => `'${name}'`);
    const culprit = names.length === 1 ? names[0] : `one of ${names.join(", ")}`;
    return fail("call.optional", `optional attribute ${culprit} is really required`, {
      expected: "the call without it to be accepted, as the schema promises",
      actual: "only the call with it is accepted"
    });
  }
  function refusal(expect, refused, subject) {
    const server = refused.words;
    if (subject.removed) {
      const message2 = `the server no longer lists this ${expect.subject.kind}`;
      return skip("call.accepted", "already-reported", message2, {
        server
      });
    }
    const varies = expect.varies ?? [];
    const explained = !expect.control && (subject.control === "refused" || subject.control === "failed" || varies.some((name2) => subject.refused.has(name2)));
    if (explained) {
      const message2 = "refused, as an earlier and simpler call was";
      return skip("call.accepted", "already-reported", message2, {
        server
      });
    }
    if (expect.adds && !expect.edge) varies.forEach((name2) => subject.refused.add(name2));
    const ranAlone = !expect.control && subject.control === void 0;
    if (!expect.invented && !ranAlone) {
      return fail("call.accepted", "a valid call is refused", {
        expected: "success",
        server
      });
    }
    if (!isNews(subject.reported, "values")) {
      const message2 = "another sample value is refused; see the 'needs values' failure";
      return skip("call.needs-values", "already-reported", message2, {
        server
      });
    }
    const { kind, name } = expect.subject;
    const which = expect.control || ranAlone ? "" : ` for '${varies.join("', '")}'`;
    const message = `${kind} ${name} needs values: the server refused the ones sent${which}. If it needs real data, give that with --values`;
    return fail("call.needs-values", message, {
      server
    });
  }

  // src/checks/judge.ts
  var FORM_CHECKS = /^(?:http|rpc|result|auth)\./;
  function* judge(expect, delivery, outgoing, received, state) {
    const exchange = delivery.session ? received : yield* afterLostSession(outgoing, received, state);
    let findings = yield* findingsFor(expect, delivery, outgoing, exchange, state);
    if ("subject" in expect) {
      const { reported } = state.subject(expect.subject);
      findings = findings.map((finding) => foldRepeat(finding, reported));
    }
    const [stray] = exchange.http ? [] : exchange.noise;
    if (stray !== void 0 && isNews(state.reported, "transport.stdout")) {
      const message = "the server writes other text than MCP messages to stdout; logs go to stderr";
      findings.push(fail("transport.stdout", message, {
        server: stray
      }));
    }
    return settle(findings, state, expect.known);
  }
  function* findingsFor(expect, delivery, outgoing, exchange, state) {
    if (expect.kind === "opening") return judgeOpening(expect, outgoing, exchange, state);
    if (expect.kind === "version") return yield* judgeVersion(expect, outgoing, exchange, state);
    if (expect.kind === "listing") return yield* judgeListing(expect, outgoing, exchange, state);
    if (expect.kind === "rule") return judgeRule(expect, outgoing, exchange, state);
    const outcome = readCall(expect.subject, exchange, outgoing.id, state.era);
    if (expect.kind === "success") return judgeValidCall(expect, outcome, state);
    if (expect.kind === "unknown") return judgeUnknownCall(expect, outcome, exchange, state);
    return judgeInvalidCall(expect, delivery, outcome, exchange, state);
  }
  function* afterLostSession(outgoing, exchange, state) {
    const sent = outgoing.headers?.[HEADER.session];
    if (exchange.http?.status !== 404 || sent === void 0) return exchange;
    const { code } = asObject(replyIn(exchange, outgoing.id)?.error);
    if (code === ERROR.methodNotFound || code === ERROR.invalidParams) return exchange;
    if (state.session?.id === sent) state.session = void 0;
    yield* openSession(state);
    const id = state.session?.id;
    if (id === void 0) return exchange;
    return yield {
      ...outgoing,
      headers: {
        ...outgoing.headers,
        [HEADER.session]: id
      }
    };
  }
  function foldRepeat(finding, reported) {
    const { check, verdict, message } = finding;
    if (verdict !== "fail" || !FORM_CHECKS.test(check) || isNews(reported, `${check} ${message}`)) {
      return finding;
    }
    return skip(check, "already-reported", `as in an earlier case, ${message}`);
  }

  // src/checks/prepare.ts
  function* prepare(body, delivery, state) {
    const hindrance = switchedOff(delivery, state) ?? (yield* sessionHindrance(delivery, state)) ?? (yield* listingHindrance(delivery, state));
    if (hindrance) return settle([
      hindrance
    ], state);
    if (delivery.session === "ends") return deletion(state.session);
    const message = messageIn(body);
    const context = {
      sessionId: sessionFor(delivery, state)?.id,
      mirrors: delivery.mirrors
    };
    const derived = delivery.session === "own" ? {} : state.era.headers(message, context);
    return {
      body,
      id: message.id,
      headers: {
        ...derived,
        ...delivery.headers
      },
      anonymous: delivery.anonymous
    };
  }
  function switchedOff({ skip: reason, tool }, state) {
    if (reason !== void 0) return skip("call.accepted", "not-callable", reason);
    if (tool?.permit !== "allowWrites" || state.settings.allowWrites) return void 0;
    const message = `${tool.name} may write, so it is switched off; ${HOW_TO_ALLOW_WRITES}`;
    return skip("call.accepted", "switched-off", message);
  }
  function* sessionHindrance({ session }, state) {
    if (session === "opens" || session === "own") return void 0;
    if (session === "ended" && state.endedSession) return void 0;
    const refusal2 = yield* session === "completes" ? beginSession(state) : openSession(state);
    if (refusal2) return noSession(refusal2, state);
    if (session === "completes" && state.session) state.session.unfinished = false;
    if (session === void 0 || session === "completes") return void 0;
    const check = {
      omitted: "session.missing",
      ends: "session.delete",
      ended: "session.ended"
    }[session];
    if (!state.session?.id) return skip(check, "not-applicable", "the server gives no session id");
    if (session !== "ended") return void 0;
    yield* closeSession(state);
    if (state.endedSession) return void 0;
    return skip(check, "not-applicable", "the server does not let a client end its session");
  }
  function noSession(refusal2, state) {
    if (!isNews(state.reported, "lifecycle.open")) {
      return skip("lifecycle.open", "already-reported", "no session could be opened");
    }
    const details = {
      actual: refusal2.broken ?? outcomeOf(refusal2),
      server: serverWords(refusal2)
    };
    return fail("lifecycle.open", "no session could be opened", details);
  }
  function* listingHindrance({ tool }, state) {
    if (!tool) return void 0;
    yield* listToolsOnce(state);
    const bar = state.barredTools?.get(tool.name);
    if (state.subject({
      kind: "tool",
      name: tool.name
    }).removed) {
      return skip("call.accepted", "already-reported", `the server no longer lists ${tool.name}`);
    }
    if (bar === "invalid") {
      const message2 = `${tool.name} has an invalid x-mcp-header annotation`;
      return skip("call.accepted", "not-callable", message2);
    }
    if (bar !== "writes" || tool.permit !== "read-only" || state.settings.allowWrites) {
      return void 0;
    }
    const message = `the server no longer lists ${tool.name} as read-only; ${HOW_TO_ALLOW_WRITES}`;
    return skip("call.accepted", "switched-off", message);
  }
  function sessionFor({ session }, state) {
    if (session === "omitted" || session === "opens") return void 0;
    return session === "ended" ? state.endedSession : state.session;
  }
  function messageIn(body) {
    try {
      return asObject(JSON.parse(body));
    } catch {
      return {};
    }
  }

  // src/protocol/sse.ts
  var SseParser = class {
    /** The id to resume from, once an event has carried one. */
    lastEventId = "";
    /** How long the server asks a client to wait before it reconnects. */
    retryMs;
    line = "";
    type = "";
    id = "";
    data;
    started = false;
    afterCarriageReturn = false;
    /** Takes the next piece of text and returns the events that it completes. */
    push(text) {
      const events = [];
      if (text === "") return events;
      const skipsFirst = this.started ? this.afterCarriageReturn && text[0] === "\n" : text[0] === "\uFEFF";
      this.started = true;
      this.afterCarriageReturn = text.endsWith("\r");
      const lines = (skipsFirst ? text.slice(1) : text).split(/\r\n|\n|\r/);
      const unfinished = lines.pop();
      for (const line of lines) {
        this.takeLine(this.line + line, events);
        this.line = "";
      }
      this.line += unfinished;
      if (this.line.length + (this.data?.length ?? 0) > LIMITS.messageBytes) {
        throw new Failure("failed", `An event from the server is larger than ${MESSAGE_LIMIT}.`);
      }
      return events;
    }
    takeLine(line, events) {
      if (line === "") {
        this.lastEventId = this.id;
        if (this.data !== void 0) events.push({
          type: this.type || "message",
          data: this.data
        });
        this.type = "";
        this.data = void 0;
        return;
      }
      const colon = line.indexOf(":");
      const field = colon < 0 ? line : line.slice(0, colon);
      const value = colon < 0 ? "" : line.slice(line[colon + 1] === " " ? colon + 2 : colon + 1);
      if (field === "data") this.data = this.data === void 0 ? value : `${this.data}
${value}`;
      else if (field === "event") this.type = value;
      else if (field === "id" && !value.includes("\0")) this.id = value;
      else if (field === "retry" && /^\d+$/.test(value)) this.retryMs = Number(value);
    }
  };
  function carriesMessage(event) {
    return event.type === "message" && event.data.trim() !== "";
  }

  // src/postman/sandbox/io.ts
  function perform(host, work, onError) {
    const resume = (outcome) => {
      try {
        const { done, value } = work.next(outcome());
        if (done) return;
        if (typeof value === "number") host.setTimeout(() => resume(nothing), value);
        else {
          host.pm.sendRequest(requestOf(value), (error, response) => {
            resume(() => exchangeOf(error ? void 0 : response, error?.message));
          });
        }
      } catch (error) {
        onError(error);
      }
    };
    resume(nothing);
  }
  function exchangeOf(response, why = "no answer came") {
    const exchange = nothing();
    if (!response?.code) return {
      ...exchange,
      broken: why
    };
    const headers = {};
    for (const { key, value } of response.headers.all()) headers[key.toLowerCase()] = value;
    exchange.http = {
      status: response.code,
      headers
    };
    const text = response.text() ?? "";
    if (mediaTypeOf(exchange) !== "text/event-stream") {
      receive(exchange, text.replace(/^\ufeff/, ""));
      return exchange;
    }
    const parser = new SseParser();
    for (const event of parser.push(text)) if (carriesMessage(event)) receive(exchange, event.data);
    if (parser.lastEventId !== "" && !exchange.messages.some(isReply)) exchange.unresumed = true;
    return exchange;
  }
  function nothing() {
    return {
      messages: [],
      noise: []
    };
  }
  function requestOf({ url, method, headers, body }) {
    const header = Object.entries(headers).map(([key, value]) => ({
      key,
      value
    }));
    if (body === "") return {
      url,
      method,
      header
    };
    return {
      url,
      method,
      header,
      body: {
        mode: "raw",
        raw: body,
        options: {
          raw: {
            language: "text"
          }
        }
      }
    };
  }

  // src/checks/catalog.ts
  var CHECKS = {
    "collection.script": "the request can be prepared and judged",
    "transport.answer": "the server answers",
    "transport.stdout": "stdout holds only MCP messages",
    "http.status": "the HTTP status fits the answer",
    "http.content-type": "the answer is JSON or an event stream",
    "http.sse-data": "every event holds a JSON-RPC message",
    "http.origin": "a foreign Origin is refused",
    "rpc.response": "the answer holds a JSON-RPC response",
    "rpc.version": 'jsonrpc is "2.0"',
    "rpc.id": "the response has the id of the request",
    "rpc.outcome": "the response has exactly one of result and error",
    "rpc.error-shape": "the error has an integer code and a message",
    "rpc.error-code": "the error code is allowed in this revision",
    "rpc.server-request": "the server sends no request of its own",
    "rpc.unknown-method": "an unknown method is -32601",
    "rpc.malformed-json": "malformed JSON is refused",
    "rpc.invalid-request": "an invalid request is refused",
    "result.shape": "the result has the shape of its method",
    "result.type": "the result has a known resultType",
    "result.cache": "the result has ttlMs and cacheScope",
    "result.structured": "structuredContent is present, as outputSchema promises",
    "result.output-schema": "structuredContent matches outputSchema",
    "result.input-required": "a request for input is well formed",
    "call.accepted": "a valid call is accepted",
    "call.needs-values": "the server accepts the sample values",
    "call.optional": "an optional attribute is really optional",
    "call.rejected": "an invalid call is rejected",
    "call.rejection-code": "the rejection has a fitting error code",
    "call.extra-property": "an undeclared property is rejected",
    "call.unknown": "an unknown tool, resource or prompt is an error",
    "listing.complete": "every page of the listing arrives",
    "listing.cursor": "the cursor advances",
    "listing.unique": "no two entries share a name",
    "listing.schema": "every tool has a usable schema",
    "listing.tool-name": "tool names use the recommended characters",
    "listing.header-annotation": "every x-mcp-header annotation is valid",
    "listing.callable": "at least one selected tool is switched on",
    "drift.capabilities": "the capabilities match the contract",
    "drift.tools": "the tools match the contract",
    "drift.resources": "the resources match the contract",
    "drift.resource_templates": "the resource templates match the contract",
    "drift.prompts": "the prompts match the contract",
    "lifecycle.open": "the opening request succeeds",
    "lifecycle.notification": "a notification is answered 202 with no body",
    "lifecycle.ping": "ping is answered with an empty result",
    "session.id": "the session id is visible ASCII",
    "session.missing": "a request without its session is refused with 400",
    "session.delete": "DELETE ends the session, or is 405",
    "session.ended": "an ended session is answered 404",
    "version.negotiation": "the version is negotiated by the rules",
    "version.unknown": "an unknown version is not accepted",
    "version.header": "a bad version header is refused with 400",
    "meta.missing": "a request without _meta is refused with 400 and -32602",
    "header.method": "a wrong Mcp-Method is refused with 400 and -32020",
    "header.name": "a wrong Mcp-Name is refused with 400 and -32020",
    "header.param": "a wrong Mcp-Param header is refused with 400 and -32020",
    "auth.accepted": "the credentials are accepted",
    "auth.no-token": "a request without a token is refused with 401 and a challenge",
    "auth.bad-token": "a bad token is refused with 401 and a challenge"
  };

  // src/postman/sandbox/report.ts
  function report(pm, findings) {
    for (const finding of findings) {
      const { check, verdict, at } = finding;
      if (verdict === "warning" || verdict === "skipped") {
        const known = finding.reason === "known-failure" ? "known failure: " : "";
        pm.test.skip(`${verdict}: ${known}${explain(finding)} [${check}]`);
        continue;
      }
      pm.test(`${CHECKS[check]}${at === void 0 ? "" : `: ${at}`} [${check}]`, () => {
        if (verdict === "pass") return;
        throw Object.assign(new Error(explain(finding)), {
          name: "AssertionError"
        });
      });
    }
  }
  function explain({ message, expected, actual, server }) {
    return [
      message,
      expected !== void 0 && `expected: ${expected}`,
      actual !== void 0 && `actual: ${actual}`,
      server && `server: ${server}`
    ].filter(Boolean).join(" | ");
  }

  // src/postman/sandbox/saved_request.ts
  var STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g;
  function deliveryOf(pm) {
    const carrier = pm.request.headers.all().find(({ key }) => key === DELIVERY_HEADER);
    return carrier ? JSON.parse(carrier.value) : {};
  }
  function resolvedBody(pm, { tool }) {
    let body = pm.request.body?.raw ?? "";
    if (tool && body.includes(GUARDED_TOOL)) {
      body = body.replace(`"${GUARDED_TOOL}"`, () => withoutVariables(JSON.stringify(tool.name)));
    }
    if (body.includes("{{")) body = pm.variables.replaceIn(body);
    if (/^\s*\/[/*]|[,{[\s]\/[/*]/.test(body)) {
      body = body.replace(STRING_OR_COMMENT, (part) => part[0] === '"' ? part : "");
    }
    return body;
  }
  function requireResolved(pm, body) {
    const unset = body.match(/\{\{[^{}]+\}\}/g)?.find((it) => pm.request.body?.raw?.includes(it));
    if (unset === void 0) return;
    throw new Failure("usage", `${unset} is not set; run the collection with its environment (-e)`);
  }
  function rewrite(pm, body, headers) {
    const { request } = pm;
    if (request.body && body !== (request.body.raw ?? "")) request.body.raw = body;
    request.headers.remove(() => true);
    for (const [key, value] of Object.entries(headers)) request.headers.add({
      key,
      value
    });
  }

  // src/postman/sandbox/token.ts
  var SAFE_ENDPOINT = /^(?:https:|http:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?(?:[/?]|$))/i;
  var TokenSource = class {
    secretInBody;
    /** Every token that was handed out, for redaction. */
    issued;
    current;
    /** Asking again with credentials that were denied gets a client locked out. */
    denials;
    constructor(secretInBody) {
      this.secretInBody = secretInBody;
      this.issued = [];
      this.denials = /* @__PURE__ */ new Map();
    }
    /** The `Authorization` header, when the user has filled in a client. */
    *header(pm, renew = false) {
      const url = variable(pm, VARIABLE.tokenUrl);
      const client = url && variable(pm, VARIABLE.clientId);
      if (!client) return void 0;
      if (renew || this.current?.client !== client || Date.now() >= this.current.renewAt) {
        const { token, seconds } = yield* this.fetch(pm, url, client);
        this.issued.push(token);
        const lifeMs = Math.max(seconds * 900, (seconds - 30) * 1e3);
        this.current = {
          header: `Bearer ${token}`,
          client,
          renewAt: Date.now() + lifeMs
        };
      }
      return this.current.header;
    }
    *fetch(pm, url, client) {
      if (!SAFE_ENDPOINT.test(url)) {
        throw new Failure("credentials", `${VARIABLE.tokenUrl} must be https, or on loopback`);
      }
      const secret = variable(pm, VARIABLE.clientSecret);
      const credentials = JSON.stringify([
        url,
        client,
        secret
      ]);
      if (this.denials.has(credentials)) throw this.denials.get(credentials);
      const form = Object.entries({
        grant_type: "client_credentials",
        scope: variable(pm, VARIABLE.scope),
        resource: variable(pm, VARIABLE.resource),
        ...this.secretInBody && {
          client_id: client,
          client_secret: secret
        }
      }).filter(([, value]) => value);
      const basic = btoa(`${encodeURIComponent(client)}:${encodeURIComponent(secret)}`);
      const exchange = yield {
        url,
        method: "POST",
        headers: {
          "Content-Type": "application/x-www-form-urlencoded",
          Accept: "application/json",
          ...!this.secretInBody && {
            Authorization: `Basic ${basic}`
          }
        },
        body: form.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&")
      };
      const answer = asObject(exchange.messages[0]);
      const token = asString(answer.access_token);
      if (token && !token.includes("{{")) {
        return {
          token,
          seconds: Number(answer.expires_in) || Infinity
        };
      }
      const why = exchange.broken ?? `HTTP ${exchange.http?.status}, ${show(answer.error_description ?? answer.error)}`;
      const check = `check ${VARIABLE.clientId} and ${VARIABLE.clientSecret}`;
      const failure = new Failure("credentials", `the token endpoint gave no token (${why}); ${check}`);
      const status = exchange.http?.status ?? 500;
      if (status < 500 && status !== 429) this.denials.set(credentials, failure);
      throw failure;
    }
  };

  // src/protocol/rate_limit.ts
  var MOST_RETRIES = 5;
  var LONGEST_WAIT_MS = 6e4;
  function retryDelayMs({ http }, retriesSoFar) {
    if (http?.status !== 429 || retriesSoFar >= MOST_RETRIES) return void 0;
    const header = http.headers["retry-after"]?.trim() ?? "";
    const asked = /^[\d.]+$/.test(header) ? Number(header) * 1e3 : Date.parse(header) - Date.now();
    const delay = Number.isNaN(asked) ? 100 * 2 ** retriesSoFar : Math.max(0, asked);
    return delay <= LONGEST_WAIT_MS ? delay : void 0;
  }

  // src/postman/sandbox/wire.ts
  var DERIVED = /^mcp-(?:protocol-version|session-id|method|name|param-.*)$/i;
  var Wire = class {
    tokens;
    url;
    /** The request's own headers, resolved. One left empty is not sent. */
    userHeaders;
    userAuthorization;
    constructor(pm, tokens) {
      this.tokens = tokens;
      this.userHeaders = {};
      const resolved = (text) => text.includes("{{") ? pm.variables.replaceIn(text) : text;
      this.url = pm.request.url.toString();
      for (const { key, value, disabled } of pm.request.headers.all()) {
        const text = disabled || DERIVED.test(key) ? "" : resolved(String(value ?? ""));
        if (text === "") continue;
        if (key.toLowerCase() === "authorization") this.userAuthorization = text;
        else this.userHeaders[key] = text;
      }
      const { auth } = pm.request;
      const helperToken = auth?.parameters().get(auth.type === "oauth2" ? "accessToken" : "token");
      if (helperToken) this.userAuthorization ??= `Bearer ${resolved(String(helperToken))}`;
    }
    /** Every header of a request. */
    *headers(pm, outgoing, renewToken = false) {
      if (outgoing.headers?.[HEADER.session]?.includes("{{")) {
        throw new Failure("failed", "the session id holds braces, which Postman would resolve");
      }
      const authorization = outgoing.anonymous ? void 0 : this.userAuthorization ?? (yield* this.tokens.header(pm, renewToken));
      const overridden = new Set(Object.keys(outgoing.headers ?? {}).map((key) => key.toLowerCase()));
      const own = Object.entries(this.userHeaders).filter(([key]) => !overridden.has(key.toLowerCase()));
      return {
        ...Object.fromEntries(own),
        ...authorization && {
          Authorization: authorization
        },
        ...outgoing.headers
      };
    }
    /** Runs the checks' steps, sending each request that they ask for. */
    *run(pm, steps) {
      let step = steps.next();
      while (!step.done) {
        step = steps.next(yield* this.retried(pm, step.value, yield* this.send(pm, step.value)));
      }
      return step.value;
    }
    /** The answer that counts: an expired token is renewed once, and a rate limit is waited out. */
    *retried(pm, outgoing, first) {
      let exchange = first;
      const usedToken = !outgoing.anonymous && !this.userAuthorization && this.tokens.issued.length > 0;
      if (exchange.http?.status === 401 && usedToken) exchange = yield* this.send(pm, outgoing, true);
      for (let retries = 0; ; retries++) {
        const delay = retryDelayMs(exchange, retries);
        if (delay === void 0) return exchange;
        yield delay;
        exchange = yield* this.send(pm, outgoing);
      }
    }
    *send(pm, outgoing, renewToken = false) {
      const own = yield* this.headers(pm, outgoing, renewToken);
      const has = new Set(Object.keys(own).map((key) => key.toLowerCase()));
      const content = Object.entries(CONTENT_HEADERS).filter(([key]) => !has.has(key.toLowerCase()));
      return yield {
        url: pm.variables.replaceIn(this.url),
        method: outgoing.httpMethod ?? "POST",
        headers: {
          ...Object.fromEntries(content),
          ...own
        },
        body: withoutVariables(outgoing.body)
      };
    }
  };

  // src/postman/sandbox/run.ts
  var CollectionRun = class {
    settings;
    validate;
    state;
    tokens;
    pending;
    storedSession;
    constructor(pm, settings, validate) {
      this.settings = settings;
      this.validate = validate;
      this.tokens = new TokenSource(settings.secretInBody === true);
      this.state = new RunState(this.settingsFrom(pm));
    }
    /** The pre-request step. Whatever goes wrong in it, the request is not sent. */
    before(host) {
      this.pending = void 0;
      perform(host, this.preparation(host.pm), (error) => {
        this.reportError(host.pm, error);
        host.pm.execution.skipRequest();
      });
    }
    /** The test step. */
    after(host, expect) {
      perform(host, this.judgement(host.pm, expect), (error) => this.reportError(host.pm, error));
    }
    *preparation(pm) {
      this.state.settings = this.settingsFrom(pm);
      const delivery = deliveryOf(pm);
      const wire = new Wire(pm, this.tokens);
      const body = resolvedBody(pm, delivery);
      if (this.storedSession === void 0) yield* this.resumeStoredSession(pm, delivery, wire);
      const outgoing = yield* wire.run(pm, prepare(body, delivery, this.state));
      this.storeSession(pm);
      if (Array.isArray(outgoing)) {
        report(pm, outgoing);
        return pm.execution.skipRequest();
      }
      requireResolved(pm, body);
      rewrite(pm, body, yield* wire.headers(pm, outgoing));
      this.pending = {
        delivery,
        outgoing,
        wire
      };
    }
    *judgement(pm, expect) {
      if (!this.pending) {
        throw new Failure("failed", "the collection's pre-request script did not run");
      }
      const { delivery, outgoing, wire } = this.pending;
      this.pending = void 0;
      this.state.settings.secrets = () => this.secretsOf(pm);
      const exchange = yield* wire.retried(pm, outgoing, exchangeOf(pm.response));
      report(pm, yield* wire.run(pm, judge(expect, delivery, outgoing, exchange, this.state)));
      this.storeSession(pm);
    }
    /** In the app each Send is a run of its own, and only the variables outlive it. */
    *resumeStoredSession(pm, delivery, wire) {
      const id = variable(pm, VARIABLE.sessionId);
      const version = variable(pm, VARIABLE.protocolVersion);
      this.storedSession = `${id} ${version}`;
      if (id === "" || !isLegacyVersion(version) || delivery.session === "opens") return;
      yield* wire.run(pm, resumeSession(this.state, {
        id,
        version
      }));
    }
    storeSession(pm) {
      const id = this.state.session?.id ?? "";
      const { version } = this.state.era;
      if (this.storedSession === `${id} ${version}` || id.includes("{{")) return;
      this.storedSession = `${id} ${version}`;
      pm.collectionVariables.set(VARIABLE.sessionId, id);
      pm.collectionVariables.set(VARIABLE.protocolVersion, version);
    }
    settingsFrom(pm) {
      const isOn = (name) => variable(pm, name).trim().toLowerCase() === "true";
      return {
        version: this.settings.version,
        strict: isOn(VARIABLE.strict),
        allowWrites: isOn(VARIABLE.allowWrites),
        validate: this.validate,
        secrets: () => this.secretsOf(pm)
      };
    }
    secretsOf(pm) {
      const secrets = new Secrets();
      for (const name of this.settings.secrets) secrets.add(variable(pm, name), name);
      for (const token of this.tokens.issued) secrets.add(token, "token");
      return secrets;
    }
    reportError(pm, error) {
      const refused = error instanceof Failure && error.kind === "credentials";
      const finding = fail(refused ? "auth.accepted" : "collection.script", messageOf(error));
      report(pm, settle([
        finding
      ], this.state));
    }
  };

  // src/schema/allowance.ts
  var BASE_STEPS = 1e4;
  var STEPS_PER_MEMBER = 50;
  var taken = 0;
  function takeSteps(count) {
    taken += count;
  }
  var Allowance = class {
    value;
    left;
    isSized;
    constructor(value) {
      this.value = value;
      this.left = BASE_STEPS;
      this.isSized = false;
    }
    /** Counts one reference, and throws when there are none left. */
    spend() {
      takeSteps(1);
      if (--this.left >= 0) return;
      if (this.isSized) throw new Error("its references take too many steps to follow");
      this.isSized = true;
      this.left = STEPS_PER_MEMBER * countMembers(this.value);
    }
  };
  function countMembers(value) {
    if (typeof value !== "object" || value === null) return 1;
    return Object.values(value).reduce((sum, member) => sum + countMembers(member), 1);
  }

  // src/postman/sandbox/validator.ts
  function sandboxValidator(Ajv) {
    const compiled = /* @__PURE__ */ new Map();
    let allowance = new Allowance(null);
    let ajv;
    return (schema, value) => {
      const text = JSON.stringify(schema);
      ajv ??= createAjv(Ajv, () => allowance.spend());
      const validate = compiled.get(text) ?? ajv.compile(withCountedReferences(schema));
      compiled.set(text, validate);
      allowance = new Allowance(value);
      return validate(value) ? void 0 : describe2(validate.errors ?? []);
    };
  }
  function createAjv(Ajv, countStep) {
    const ajv = new Ajv({
      meta: false,
      validateSchema: false,
      inlineRefs: false,
      jsonPointers: true,
      logger: false,
      // Makes Ajv round a quotient instead of parsing its text, which fails from 1e21 on.
      multipleOfPrecision: 20
    });
    ajv.addKeyword("counted", {
      errors: false,
      validate: () => (countStep(), true)
    });
    ajv.addKeyword("unicodePattern", {
      type: "string",
      errors: false,
      compile(source) {
        const pattern = new RegExp(source, "u");
        return (text) => pattern.test(text);
      }
    });
    ajv.addKeyword("decimalMultipleOf", {
      type: "number",
      errors: false,
      validate: divides
    });
    return ajv;
  }
  function withCountedReferences(schema) {
    if (!isObject(schema)) return schema;
    const definitions = Object.entries(asObject(schema.definitions)).map(([name, definition]) => [
      name,
      {
        allOf: [
          {
            counted: true
          },
          definition
        ]
      }
    ]);
    return {
      ...schema,
      definitions: Object.fromEntries(definitions)
    };
  }
  function divides(divisor, value) {
    if (!Number.isFinite(value)) return false;
    const [top, bottom] = [
      decimal(value),
      decimal(divisor)
    ];
    const least = Math.min(top.exponent, bottom.exponent);
    const scaled = ({ digits, exponent }) => BigInt(digits + "0".repeat(exponent - least));
    return scaled(top) % scaled(bottom) === BigInt(0);
  }
  function decimal(value) {
    const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
    const digits = mantissa.replace(".", "");
    return {
      digits,
      exponent: Number(exponent) - digits.length + 1
    };
  }
  var OWN_MESSAGES = {
    "unicodePattern": "should match its pattern",
    "decimalMultipleOf": "should be a multiple of its step",
    "false schema": "is not allowed"
  };
  function describe2(errors) {
    const depth = (error) => error.dataPath.split("/").length;
    const { keyword, dataPath, message, params } = errors.reduce((best, error) => depth(error) > depth(best) || depth(error) === depth(best) && /^(any|one)Of$/.test(error.keyword) ? error : best);
    const detail = params.additionalProperty ?? params.allowedValues;
    const rule = (OWN_MESSAGES[keyword] ?? message) + (detail === void 0 ? "" : `: ${show(detail)}`);
    return clip(`${dataPath || "the value"} ${rule}`, 400);
  }

  // src/postman/sandbox/entry.ts
  var validator;
  var current;
  library.prepare = (pm, settings, setTimeout) => {
    const key = `${variable(pm, VARIABLE.baseUrl)} ${JSON.stringify(settings)}`;
    if (current?.key !== key) {
      const run = new CollectionRun(pm, settings, (schema, value) => {
        validator ??= sandboxValidator(load("ajv"));
        return validator(schema, value);
      });
      current = {
        key,
        run
      };
    }
    current.run.before({
      pm,
      setTimeout
    });
  };
  library.check = (pm, expect, setTimeout) => {
    current.run.after({
      pm,
      setTimeout
    }, expect);
  };
})();
