import { defineSimulation, seat, t } from "retick";

const STATES = seat.values;
const mix = (sum, value) => (Math.imul(sum, 31) + value) >>> 0;

/** Folds every input, action and seat of every tick into its state, so that no difference between two peers can fade. */
export default defineSimulation({
  id: "tally",
  settings: { length: t.u32.default(600), ballast: t.u32.default(1) },
  input: { x: t.i8, y: t.i8, fire: t.bool, seat },
  resources: {
    Tally: { sum: t.u32, shots: t.u32, arrivals: t.u32, departures: t.u32, ballast: t.array(t.u32, "ballast") },
  },
  streams: ["noise"],
  commands: { shot: { fields: { player: t.u8 } } },
  actions: {
    stir: {
      payload: { first: t.u32, gap: t.u64, last: t.u16 },
      check: ({ Tally }) => (Tally.sum % 5 === 0 ? "Not now." : undefined),
      apply: ({ Tally }, { first, last }, player) => void (Tally.sum = mix(Tally.sum, first + last + player)),
    },
  },
  setup({ Tally, rng }) {
    for (let at = 0; at < Tally.ballast.length; at++) Tally.ballast[at] = rng.noise.below(2 ** 30);
  },
  systems: [
    function count({ Tally, inputs, players, commands }) {
      for (let player = 0; player < players; player++) {
        const input = inputs[player];
        Tally.sum = mix(mix(Tally.sum, input.x + 256 * input.y), STATES.indexOf(input.seat));
        if (input.seat === "joined") Tally.arrivals++;
        if (input.seat === "left" || input.seat === "timedOut") Tally.departures++;
        if (!input.fire) continue;
        Tally.shots++;
        commands.shot.emit({ player });
      }
    },
  ],
  done: ({ tick, settings }) => tick >= settings.length,
});
