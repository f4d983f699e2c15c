import { constants } from "node:os";
import { count } from "./reports/output.ts";
import { Progress } from "./reports/progress.ts";

/** The first Ctrl-C or SIGTERM aborts the signal, with a shell's exit status as its reason. The second kills. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const names = ["SIGINT", "SIGTERM"] as const;
  const stop = (name: NodeJS.Signals): void => {
    for (const other of names) process.off(other, stop);
    controller.abort(128 + constants.signals[name]);
  };
  for (const name of names) process.on(name, stop);
  return controller.signal;
}

/** Does a batch of `total` files under a progress bar, until it ends or is interrupted. */
export async function interruptibly(
  total: number,
  work: (signal: AbortSignal, progress: Progress) => Promise<void>,
): Promise<void> {
  const [signal, progress] = [interruption(), new Progress()];
  progress.start(total);
  try {
    await work(signal, progress);
  } catch (error) {
    if (!signal.aborted) throw error;
    progress.tell(`Stopped after ${count(progress.done)} of ${count(total)} recordings.`);
    process.exitCode = signal.reason;
  } finally {
    progress.stop();
  }
}
