import { defineSchema, t, type WorldOf } from "retick";

export const Ground = t.enum(["grass", "rock"]);
export const MOST_SELECTED = 200;
export const MOST_WAYPOINTS = 64;

const cells = ({ side }: { side: number }): number => side * side;

export const schema = defineSchema({
  // The map never changes, and most units stand still, so a rollback copies and hashes very little.
  hash: "paged",
  settings: { side: t.u16.range(24, 2048).default(64), units: t.u16.range(1, 20_000).default(30) },
  components: {
    /** In cells. */
    Position: { x: t.f32, y: t.f32 },
    Unit: { name: t.text(24), owner: t.u8, health: t.u8.default(100), cooldown: t.u8 },
    /** The cells still to walk to, each as `y * side + x`. */
    Route: { path: t.list(t.u32, MOST_WAYPOINTS) },
    Squad: { name: t.text(24), owner: t.u8, size: t.u16 },
  },
  resources: { Land: { ground: t.array(Ground, cells) }, Armies: { alive: t.array(t.u32, 2) } },
  kinds: {
    squad: { capacity: 256, has: ["Squad"] },
    unit: { has: ["Position", "Unit"], may: ["Route"] },
  },
  relations: { MemberOf: { from: ["unit"], to: ["squad"], exclusive: true, fields: { since: t.u32 } } },
  grids: { near: { kind: "unit", position: "Position", width: "side", height: "side", cellSize: 4 } },
  streams: ["terrain"],
  commands: {
    shot: { capacity: ({ units }) => 2 * units, fields: { from: t.ref, to: t.ref } },
    fallen: { capacity: ({ units }) => 2 * units, fields: { name: t.text(24), owner: t.u8 } },
  },
});

export type World = WorldOf<typeof schema>;
