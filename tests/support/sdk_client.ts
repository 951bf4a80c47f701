/** The official TypeScript client, in the major version that most hosts embed. */
export { Client } from "npm:@modelcontextprotocol/sdk@1.32.3/client/index.js";
export { StreamableHTTPClientTransport } from "npm:@modelcontextprotocol/sdk@1.32.3/client/streamableHttp.js";
export { AjvJsonSchemaValidator } from "npm:@modelcontextprotocol/sdk@1.32.3/validation/ajv";
