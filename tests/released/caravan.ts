// What the arena leaves out: the paged hash, texts, lists, relations, watches and keyed streams.
// Releases have frozen its recordings, so it never changes.

import { Changed, defineSimulation, t } from "retick";

export default defineSimulation({
  id: "caravan",
  hash: "paged",
  components: { Camel: { name: t.text(12), x: t.f32, thirst: t.f32 }, Route: { stops: t.list(t.u16, 8) } },
  resources: { Log: { changes: t.u32 } },
  kinds: { train: {}, camel: { has: ["Camel", "Route"] } },
  relations: { In: { to: ["train"], exclusive: true, onDespawn: "cascade", fields: { place: t.u16 } } },
  commands: { arrived: { fields: { name: t.text(12) } } },
  streams: { plans: "pcg64", heat: "keyed" },
  actions: {
    form: {
      payload: { name: t.text(12), stops: t.list(t.u16, 8) },
      apply({ spawn, In, rng }, { name, stops }) {
        const train = spawn("train");
        for (let place = 0; place < 40; place++)
          In.add(spawn("camel", { Camel: { name }, Route: { stops: rng.plans.shuffled(stops) } }), train, { place });
      },
    },
  },
  systems: [
    function walk({ query, Camel, Route, commands, rng }) {
      for (const id of query([Camel, Route])) {
        const stops = Route.stops.of(id);
        if (stops.length === 0) continue;
        Camel.thirst[id] += rng.heat.of(id).float();
        Camel.x[id] += Math.sign(stops.at(0) - Camel.x[id]);
        if (Camel.x[id] !== stops.at(0)) continue;
        stops.shift();
        commands.arrived.emit({ name: Camel.name.get(id) });
      }
    },
    function disband({ query, Camel, In, despawn }) {
      for (const id of query([Camel])) if (Camel.thirst[id] > 60) despawn(In.target(id));
    },
    {
      name: "count",
      watch: ["Camel"],
      run({ query, Camel, Log }) {
        query([Changed(Camel)]).forEach(() => Log.changes++);
      },
    },
  ],
  result: ({ Log, kinds }) => ({ changes: Log.changes, camels: kinds.camel.count }),
  bot({ tick }, { act }) {
    if (tick % 50 === 0) act({ type: "form", payload: { name: `Zoë ${tick}`, stops: [5, 40, tick % 90, 70] } });
  },
});
