import { Failure } from "../common/failure.ts";

// Long enough to end a server that ignores every polite request to stop.
const CLEAN_UP_MS = 10_000;

const SIGNALS: Deno.Signal[] = Deno.build.os === "windows"
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Runs work with a signal that Ctrl+C aborts, and so does an exception that nothing catches. The
 * work is then given time to end the processes it started, and a second Ctrl+C does not cut that
 * short.
 */
export function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  for (const name of SIGNALS) {
    Deno.addSignalListener(name, () => controller.abort(new Failure("cancelled", "Cancelled.")));
  }
  const onUncaught = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    controller.abort("reason" in event ? event.reason : event.error);
  };
  addEventListener("error", onUncaught);
  addEventListener("unhandledrejection", onUncaught);

  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => setTimeout(() => reject(signal.reason), CLEAN_UP_MS));
    work(signal).then(
      (value) =>
        !signal.aborted || signal.reason instanceof Failure
          ? resolve(value)
          : reject(signal.reason),
      (error) => reject(signal.aborted ? signal.reason : error),
    );
  });
}
