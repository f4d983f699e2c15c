import type { Command } from "commander";
import { moduleOf, poolOptionsOf, withPoolOptions, type PoolFlags } from "../flags/batch.ts";
import { interruption } from "../interruption.ts";
import { withSimOptions } from "../flags/options.ts";
import { count, printJson, warn } from "../reports/output.ts";

async function serve(flags: PoolFlags & { readonly queue: string }): Promise<void> {
  const { serveQueue } = await import("../../node/batch/queue/worker.ts");
  const verified = await serveQueue(moduleOf(flags), flags.queue, {
    ...(await poolOptionsOf(flags)),
    signal: interruption(),
    onNotice: warn,
    onReady: ({ id, build, queue, jobs }) =>
      warn(`Serving "${id}" (build ${build}) from ${queue}, ${count(jobs)} at a time. Ctrl-C stops it.`),
  });
  if (flags.json) printJson({ verified });
  else warn(`Stopped. Jobs done: ${count(verified)}.`);
}

export function declareWorker(program: Command): void {
  const command = program.command("worker").description("do what `verify --queue` and `sweep --queue` send");
  withPoolOptions(withSimOptions(command))
    .requiredOption("--queue <url>", "redis://HOST:PORT, with any password in it or in RETICK_QUEUE_PASSWORD")
    .action(serve);
}
