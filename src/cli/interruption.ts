import { constants } from "node:os";
import { count } from "./reports/output.ts";
import { Progress } from "./reports/progress.ts";

/**
 * The first Ctrl-C or SIGTERM aborts the signal, with a shell's exit status as its reason. The second exits, as does a
 * hang-up, which still removes temporary files.
 */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    const status = 128 + constants.signals[name];
    process.on(name, () =>
      controller.signal.aborted || name === "SIGHUP" ? process.exit(status) : controller.abort(status),
    );
  }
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
