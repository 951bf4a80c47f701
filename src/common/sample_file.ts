/** The name in a made-up path. Some tools that claim to only read save to it, so it is nobody's. */
export const SAMPLE_FILE = "mcp2postman-example.txt";
