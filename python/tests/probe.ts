import { writeFileSync } from "node:fs";
import { defineSimulation, t } from "retick";

/** It shows its inputs and its seed's first draw, and misbehaves on request. */
export default defineSimulation({
  id: "probe",
  settings: {
    length: t.u32.default(5),
    fate: t.enum(["none", "throw", "spin", "chatter"]).default("none"),
    mark: t.string.default(""),
    big: t.u64.default(0n),
  },
  input: {
    push: t.axis,
    fire: t.bool,
    gear: t.enum(["low", "middle", "high"]),
    level: t.i8.range(-2, 2),
    trim: t.f32.range(0, 0.1),
  },
  resources: { Seen: { draw: t.u32, sum: t.f32, last: t.array(t.f32, 4) } },
  streams: ["luck"],
  setup({ Seen, rng, settings }) {
    Seen.draw = rng.luck.below(1_000_000);
    if (settings.fate === "chatter") process.stdout.write("chatter\n");
  },
  systems: [
    function note({ Seen, inputs, players, settings, tick }) {
      const { push, fire, gear, level } = inputs[players - 1];
      Seen.last.set([push, Number(fire), ["low", "middle", "high"].indexOf(gear), level]);
      Seen.sum += level;
      if (settings.fate === "throw" && tick === 2) throw new Error("It broke.");
      if (settings.fate === "spin") for (writeFileSync(settings.mark, ""); ;);
    },
  ],
  done: ({ tick, settings }) => tick >= settings.length,
  result: ({ Seen, settings }) => ({ sum: Seen.sum, big: settings.big }),
  observationSize: 5,
  observe({ Seen }, observation) {
    observation.set(Seen.last);
    observation[4] = Seen.draw;
  },
  measures: { reward: ({ Seen }) => Seen.sum, age: ({ tick }) => tick },
});
