import type { Task } from "../engine/conversation/task.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { pause } from "./waiting.ts";

/** Runs a task to its end under `await`. The signal ends its waits. */
export async function drive<T>(
  task: Task<T>,
  send: (outgoing: Outgoing) => Promise<Exchange>,
  signal: AbortSignal,
): Promise<T> {
  let step = task.next();
  while (!step.done) {
    const effect = step.value;
    let exchange: Exchange = { messages: [], noise: [] };
    try {
      if ("send" in effect) exchange = await send(effect.send);
      else if ("sendAll" in effect) {
        effect.answers.push(...await Promise.all(effect.sendAll.map((it) => send(it))));
      } else await pause(effect.waitMs, signal);
    } catch (error) {
      // The task's own `finally` blocks run, and may still have something to send.
      step = task.throw(error);
      continue;
    }
    step = task.next(exchange);
  }
  return step.value;
}
