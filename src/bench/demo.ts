import { record } from "../replay/record/recorder.ts";
import { openPlayback } from "../replay/play/playback.ts";
import { verify, type Status } from "../replay/verify/verify.ts";
import { runUntil, type Driver } from "../sim/driver.ts";
import type { Simulation } from "../sim/simulation.ts";
import type { StartOptions } from "../sim/start-options.ts";
import type { Backend } from "../ecs/memory/world-memory.ts";

export interface DemoOptions {
  readonly start: StartOptions;
  readonly driver: Driver;
  readonly backends: readonly Backend[];
  readonly lastTick: number;
  /** The recording stops early once it has taken this long. */
  readonly budgetMs: number;
}

export interface Demo {
  readonly ticks: number;
  readonly bytes: number;
  readonly stateHash: string;
  readonly result: unknown;
  readonly verified: readonly { backend: Backend; status: Status; reason?: string; ms: number }[];
  /** `matches` says whether the state there is the one that the live run had. */
  readonly seek: { tick: number; ms: number; matches: boolean };
}

function timed<Value>(work: () => Value): [value: Value, ms: number] {
  const started = performance.now();
  return [work(), performance.now() - started];
}

/** Records a run, verifies it on each backend, and seeks back into it. */
export async function demonstrate(simulation: Simulation, options: DemoOptions): Promise<Demo> {
  const { start, driver, backends, lastTick, budgetMs } = options;
  const session = simulation.start(start);
  const recorder = record(session);
  const runFor = (tick: number, ms: number): void => {
    const deadline = performance.now() + ms;
    runUntil(session, tick, driver, () => performance.now() > deadline);
  };
  runFor(Math.floor(lastTick * 0.7), budgetMs * 0.7);
  const passed = { tick: session.ticks, stateHash: session.stateHash };
  runFor(lastTick, budgetMs * 0.3);
  const bytes = await recorder.finish();
  const { ticks, stateHash, result = null } = session;
  session.dispose();

  const verified = backends.map((backend) => {
    const [{ status, reason }, ms] = timed(() => verify(simulation, bytes, { backend }));
    return { backend, status, reason, ms };
  });
  const playback = openPlayback(simulation, bytes, { backend: start.backend });
  const [, ms] = timed(() => playback.seek(passed.tick));
  const seek = { tick: passed.tick, ms, matches: playback.session.stateHash === passed.stateHash };
  return { ticks, bytes: bytes.length, stateHash, result, verified, seek };
}
