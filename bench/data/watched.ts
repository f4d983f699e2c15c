import { Changed, defineSimulation, t } from "retick";
import { chosen, WATCHED } from "./work.ts";

export default defineSimulation({
  id: "watched",
  settings: { changed: t.u32.default(500) },
  components: { Worth: { value: t.i32 } },
  resources: { Total: { sum: t.f64 } },
  kinds: { thing: { capacity: WATCHED, has: ["Worth"] } },
  setup({ spawn }) {
    for (let made = 0; made < WATCHED; made++) spawn("thing");
  },
  systems: [
    function change({ Worth, tick, settings }) {
      for (let nth = 0; nth < settings.changed; nth++) Worth.value[chosen(tick, nth, WATCHED)] = tick;
    },
    {
      name: "sum",
      watch: ["Worth"],
      run({ query, Worth, Total, tick }) {
        if (tick > 1) for (const id of query([Changed(Worth)])) Total.sum += Worth.value[id];
      },
    },
  ],
});
