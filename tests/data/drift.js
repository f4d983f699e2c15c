// Enough rows for threads, of which a few change in each tick.

import { defineSimulation, t } from "retick";

export default defineSimulation({
  id: "drift",
  hash: "paged",
  components: { Mote: { x: t.f32, turn: t.i32 } },
  kinds: { mote: { has: ["Mote"] } },
  setup({ spawn }) {
    for (let made = 0; made < 200_000; made++) spawn("mote", { Mote: { x: (made % 7) - 1, turn: made % 1999 } });
  },
  systems: [
    function drift({ query, Mote, tick }) {
      for (const id of query([Mote])) if (Mote.turn[id] === tick) Mote.x[id] += 1;
    },
  ],
});
