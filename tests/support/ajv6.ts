// deno-lint-ignore-file no-import-prefix
/** The Ajv of Postman's sandbox. */
export { default as Ajv6 } from "npm:ajv@6.12.5";
