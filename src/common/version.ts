/** The release number; a test keeps it equal to the one in deno.json. */
export const VERSION = "2.1.0";

/** What every HTTP request says that it comes from. */
export const USER_AGENT = `mcp2postman/${VERSION}`;

/** The name of the binary. */
export const PROGRAM = "mcp2postman";
