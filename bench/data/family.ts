import { defineSimulation, t } from "retick";
import { chosen, FAMILY } from "./work.ts";

const { parents, children, moved } = FAMILY;

export default defineSimulation({
  id: "family",
  components: { Worth: { value: t.i32 } },
  resources: { Total: { sum: t.f64 } },
  kinds: { parent: { capacity: parents, has: ["Worth"] }, child: { capacity: children, has: ["Worth"] } },
  relations: { ChildOf: { from: ["child"], to: ["parent"], exclusive: true } },
  setup({ spawn, ChildOf }) {
    for (let made = 0; made < parents; made++) spawn("parent", { Worth: { value: made } });
    for (let made = 0; made < children; made++) ChildOf.add(spawn("child", { Worth: { value: made } }), made % parents);
  },
  systems: [
    function move({ ChildOf, kinds, tick }) {
      for (let nth = 0; nth < moved; nth++)
        ChildOf.add(kinds.child.begin + chosen(tick, nth, children), (tick + nth) % parents);
    },
    function sum({ query, ChildOf, Worth: { value }, Total }) {
      let total = 0;
      for (const parent of query(["parent"]))
        ChildOf.forEachSource(parent, (child) => (total += value[child] ^ value[parent]));
      for (const child of query(["child"])) total += value[ChildOf.target(child)];
      Total.sum += total;
    },
  ],
});
