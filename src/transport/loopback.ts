import { Failure, messageOf } from "../common/failure.ts";

/** Serves on loopback only. Port 0 takes a free one; `hint` says how to choose another. */
export function listenOnLoopback(
  { port, hint, signal }: { port: number; hint: string; signal?: AbortSignal },
  handler: Deno.ServeHandler,
): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, signal, onListen: () => {} }, handler);
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    const cause = error instanceof Deno.errors.AddrInUse ? "it is in use" : messageOf(error);
    throw new Failure("failed", `Cannot listen on port ${port}: ${cause}.`, hint);
  }
}
