import { fails, type Fault, LEGACY, MODERN, ONCE, warns } from "./scenario.ts";

/** The quirks of `noisy_stdio_server.ts`, which need a process or a stream that all calls share. */
export const STDIO_FAULTS: (Fault & { quirk: string })[] = [
  { ...fails("transport.stdout", "it prints a banner", ONCE), quirk: "banner" },
  { ...fails("transport.stdout", "a message has a line break", ONCE), quirk: "line-break" },
  { ...fails("rpc.server-request", "it writes a request", MODERN), quirk: "asks" },
  { ...fails("transport.stdout", "stdout is in Latin-1", LEGACY, ONCE), quirk: "latin-1" },
  {
    ...fails("progress.token", "progress follows the reply on stdout", MODERN, ONCE),
    quirk: "late-progress",
  },
  { ...fails("cancellation.harmless", "it dies on any cancellation", LEGACY, ONCE), quirk: "dies" },
  {
    ...fails("cancellation.call", "it dies when a call is cancelled", LEGACY, ONCE),
    quirk: "dies-in-call",
  },
  { ...warns("cancellation.call", "it answers a cancelled call", MODERN, ONCE), quirk: "goes-on" },
];
