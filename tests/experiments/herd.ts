import { defineSimulation, t } from "retick";

/** A simulation, with one or more of the changes that a later build might bring. */
export function herd({ rules = 1, adds, hunger = 1, stride = 1, throwsAt, rejects, bonus = 0, last = 30, older } = {}) {
  return defineSimulation({
    id: "herd",
    rules,
    older,
    settings: { winter: t.u32.default(99), ...(adds ? { size: t.u8.default(3) } : { spare: t.u8.default(1) }) },
    input: { ...(adds && { call: t.bool }), pace: t.axis },
    components: { Animal: { ...(adds && { age: t.u32 }), energy: t.f32, x: t.f32 } },
    kinds: { animal: { capacity: 4, has: ["Animal"] } },
    actions: {
      feed: {
        payload: { ...(adds && { treat: t.bool }), amount: t.u8 },
        check: () => (rejects ? "The barn is empty." : undefined),
        apply: ({ Animal }, { amount }) => void (Animal.energy[0] += amount),
      },
    },
    setup: ({ spawn }) => void [spawn("animal"), spawn("animal")],
    systems: [
      function walk({ query, Animal, inputs, tick }) {
        if (tick === throwsAt) throw new Error("It tripped.");
        for (const id of query([Animal])) Animal.x[id] += inputs[0].pace * (tick >= 20 ? stride : 1);
      },
      function live({ query, Animal, settings, tick }) {
        for (const id of query([Animal])) {
          Animal.energy[id] -= id === 1 && tick >= settings.winter ? hunger : 1;
          if (adds) Animal.age[id]++;
        }
      },
    ],
    done: ({ tick }) => tick >= last,
    result: ({ Animal }) => ({ energy: Animal.energy[1] + bonus }),
    bot({ tick }, { act }) {
      if (tick === 2) act({ type: "feed", payload: { amount: 7 } });
      return { pace: 0.5 };
    },
  });
}
