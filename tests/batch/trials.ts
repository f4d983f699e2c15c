import { appendFileSync, existsSync } from "node:fs";
import { threadId } from "node:worker_threads";
import { defineSimulation, t } from "retick";

const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

/** What a recording does to the process that replays it, once TRIALS_ARMED is set. */
const FATES = {
  none() {},
  spin() {
    for (;;);
  },
  hoard() {
    for (const kept = []; ;) kept.push(new Array(10_000).fill(0.5));
  },
  exit: () => process.exit(3),
  throw() {
    throw new Error("The floor gave way.");
  },
  grow() {
    for (const kept = []; ;) kept.push(0.5);
  },
  buffers() {
    for (const kept = []; ;) kept.push(new Uint8Array(1 << 24).fill(1));
  },
  log: () => console.log("chatter"),
  wait() {
    while (!existsSync(process.env.TRIALS_GATE)) pause(10);
  },
};

if (process.env.TRIALS_STILLBORN && process.send) process.exit(9);

/** A counter whose recordings can misbehave, and whose replays leave a trace in TRIALS_LOG. */
export default defineSimulation({
  id: "trials",
  settings: {
    length: t.u32.default(120),
    crates: t.u32.default(1),
    fate: t.enum(Object.keys(FATES)).default("none"),
    name: t.string.default("~b1"),
  },
  input: { push: t.axis },
  components: { Load: { weight: t.f64 } },
  kinds: { crate: { capacity: "crates", has: ["Load"] } },
  resources: { Sum: { total: t.u64, pushed: t.f32 } },
  streams: ["dice"],
  events: { six: {} },
  commands: { beep: { fields: { pitch: t.u8 } } },
  systems: [
    function tempt({ tick, settings }) {
      if (tick !== 1) return;
      const { TRIALS_ARMED, TRIALS_LOG, TRIALS_PAUSE } = process.env;
      if (TRIALS_LOG) appendFileSync(TRIALS_LOG, `${process.pid} ${threadId}\n`);
      if (TRIALS_PAUSE) pause(Number(TRIALS_PAUSE));
      if (TRIALS_ARMED) FATES[settings.fate]();
    },
    function roll({ Sum, rng, inputs, events, commands }) {
      const pips = 1 + rng.dice.below(6);
      Sum.total += (BigInt(pips) << 50n) + BigInt(process.env.TRIALS_BONUS ?? 0);
      Sum.pushed += inputs[0].push;
      if (pips === 6) events.six.emit();
      commands.beep.emit({ pitch: Number(process.env.TRIALS_PITCH ?? 1) });
    },
  ],
  done: ({ tick, settings }) => tick >= settings.length,
  result: ({ Sum, settings }) => ({ name: settings.name, total: Sum.total, debt: -3 }),
  bot: ({ tick }, { seed }) => ({ push: ((tick + seed) % 3) - 1 }),
});
