// A small game for two peers, with a map that no system writes and optional components that nobody has.

import { defineSimulation, t, type Definition } from "retick";

export function march(unused: number): Definition {
  const names = Array.from({ length: unused }, (_, at) => `Unused${at}`);
  const spare = Object.fromEntries(names.map((name) => [name, { amount: t.f32, ticks: t.u16 }]));
  return defineSimulation({
    id: "march",
    hash: "paged",
    players: { min: 2, max: 2 },
    input: { turn: t.i8 },
    settings: { mapBytes: t.u32.default(4) },
    components: { ...(spare as object), Unit: { x: t.f32, y: t.f32, owner: t.u8 } },
    resources: { Land: { ground: t.array(t.u8, ({ mapBytes }) => mapBytes) } },
    kinds: { unit: { has: ["Unit"], may: names as never[] } },
    setup({ spawn, Land }) {
      for (let cell = 0; cell < Land.ground.length; cell++) Land.ground[cell] = 1 + (cell % 4);
      for (let made = 0; made < 1000; made++) spawn("unit", { Unit: { x: made, owner: made % 2 } });
    },
    systems: [
      function walk({ query, Unit, Land, inputs, dt }) {
        for (const id of query([Unit])) {
          Unit.x[id] += dt * Land.ground[id % 4];
          Unit.y[id] += dt * inputs[Unit.owner[id]].turn;
        }
      },
    ],
    result: ({ Unit }) => ({ x: Unit.x[999], y: Unit.y[999] }),
  }) as unknown as Definition;
}

export default march(0);
