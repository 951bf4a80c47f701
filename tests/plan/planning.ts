import { planSuite } from "../../src/plan/plan.ts";
import { compile } from "../../src/schema/validate/validator.ts";

const DEFAULTS = {
  reach: "http",
  includeTools: [],
  excludeTools: [],
  allowTools: [],
  allowWrites: false,
  drift: "breaking",
  negativeTests: true,
  wrongTypeTests: true,
  constraintTests: true,
  optionalVariants: true,
  protocolTests: true,
  protocolVersions: [],
  resources: true,
  prompts: true,
  teardown: true,
};

/** A contract with nothing in it but what is given. */
export function contractWith(parts) {
  return {
    protocol_version: "2025-11-25",
    server_info: { name: "s", version: "1" },
    capabilities: { tools: {}, prompts: {}, resources: {} },
    tools: [],
    resources: [],
    resource_templates: [],
    prompts: [],
    source: {},
    ...parts,
  };
}

/** The suite for a contract, with the default options unless others are given. */
export function plan(contract, options = {}) {
  return planSuite(contract, { ...DEFAULTS, ...options }, compile);
}
