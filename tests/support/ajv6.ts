/** The Ajv of Postman's sandbox. */
export { default as Ajv6 } from "npm:ajv@6.12.5";
