/** The release number; a test keeps it equal to the one in deno.json. */
export const VERSION = "2.0.0";
