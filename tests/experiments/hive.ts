import { defineSimulation, t } from "retick";

export default defineSimulation({
  id: "hive",
  components: { Bee: { load: t.f32 } },
  kinds: { bee: { capacity: 32, has: ["Bee"] } },
  resources: { Comb: { cells: t.array(t.u8, 4) } },
  streams: ["luck"],
  actions: { smoke: { apply: ({ Comb }) => void Comb.cells.fill(0) } },
  systems: [
    function hatch({ spawn, rng }) {
      for (let bee = rng.luck.below(3); bee >= 0; bee--) spawn("bee", { Bee: { load: rng.luck.below(1000) / 8 } });
    },
  ],
  observationSize: 0,
  observe() {},
  measures: {
    meddle({ Comb, tick }) {
      Comb.cells.fill(tick);
      return 0;
    },
    total({ query, Bee }) {
      let sum = 0;
      for (const id of query([Bee])) sum += Bee.load[id];
      return sum;
    },
    first: ({ Bee, kinds }) => Bee.load[kinds.bee.begin] + 0.1,
  },
});
