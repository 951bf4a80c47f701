/** Ajv 8, a validator that shares nothing with the product's own. */
export { Ajv2019 } from "npm:ajv@8.21.0/dist/2019.js";
export { Ajv2020 } from "npm:ajv@8.21.0/dist/2020.js";
export { Ajv } from "npm:ajv@8.21.0";
export { fullFormats } from "npm:ajv-formats@3.0.1/dist/formats.js";
