// Two armies on a map. Players order up to 200 units at once, and group them into named squads.

import { Added, defineSimulation, NONE, Removed, t } from "retick";
import { sendTo, walk } from "./routes.ts";
import { Ground, MOST_SELECTED, schema, type World } from "./schema.ts";

const NAMES = ["Ash", "Birch", "Cedar", "Élan", "Fir", "Gorse", "Hazel", "Ivy", "Juniper", "Köhler", "Larch", "Maple"];
const [RANGE, DAMAGE, RELOAD_TICKS] = [3, 10, 20];
const selection = t.list(t.ref, MOST_SELECTED);

function setup({ spawn, settings: { side, units }, rng, Land, MemberOf, Armies }: World): void {
  for (let cell = 0; cell < side * side; cell++) {
    const isMiddle = Math.abs((cell % side) - side / 2) < side / 4;
    if (isMiddle && rng.terrain.chance(0.15)) Land.ground[cell] = Ground.of.rock;
  }
  for (const owner of [0, 1]) {
    const squad = spawn("squad", { Squad: { name: owner === 0 ? "West" : "East", owner } });
    for (let made = 0; made < units; made++) {
      const [inward, y] = [1 + rng.terrain.float() * (side / 4 - 2), (0.25 + rng.terrain.float() / 2) * side];
      const Position = { x: owner === 0 ? inward : side - inward, y };
      MemberOf.add(
        spawn("unit", { Position, Unit: { name: `${NAMES[made % NAMES.length]} ${made + 1}`, owner } }),
        squad,
      );
    }
    Armies.alive[owner] = units;
  }
}

/** A unit may have fallen since the order was given. */
const ownOf = ({ Unit, kindOf }: World, units: readonly number[], player: number): number[] =>
  units.filter((id) => kindOf(id) === "unit" && Unit.owner[id] === player);

const checkSelection = (world: World, units: readonly number[], player: number): string | undefined =>
  ownOf(world, units, player).length === 0 ? "None of those units is yours." : undefined;

function fight({ query, Position, Unit, Armies, grids, commands, despawn }: World): void {
  grids.near.rebuild();
  for (const id of query([Unit])) {
    if (Unit.cooldown[id] > 0 && --Unit.cooldown[id] > 0) continue;
    let target = NONE;
    grids.near.forEachWithin(Position.x[id], Position.y[id], RANGE, (other) => {
      if (Unit.owner[other] !== Unit.owner[id] && (target === NONE || Unit.health[other] < Unit.health[target]))
        target = other;
    });
    if (target === NONE) continue;
    Unit.cooldown[id] = RELOAD_TICKS;
    Unit.health[target] -= DAMAGE;
    commands.shot.emit({ from: id, to: target });
    if (Unit.health[target] > 0) continue;
    commands.fallen.emit({ name: Unit.name.get(target), owner: Unit.owner[target] });
    Armies.alive[Unit.owner[target]]--;
    despawn(target);
  }
}

function countSquads({ query, Squad, MemberOf, despawn }: World): void {
  for (const squad of query([Squad])) {
    Squad.size[squad] = MemberOf.sources(squad).length;
    if (Squad.size[squad] === 0) despawn(squad);
  }
}

export default defineSimulation(schema, {
  id: "strategy",
  tickRate: 30,
  players: { min: 2, max: 2 },
  setup,
  actions: {
    move: {
      payload: { units: selection, x: t.u16, y: t.u16 },
      check(world, { units, x, y }, player) {
        const { side } = world.settings;
        if (x >= side || y >= side || world.Land.ground[y * side + x] === Ground.of.rock)
          return "Nobody can stand there.";
        return checkSelection(world, units, player);
      },
      apply: (world, { units, x, y }, player) =>
        sendTo(world, ownOf(world, units, player), y * world.settings.side + x),
    },
    formSquad: {
      payload: { units: selection, name: t.text(24) },
      check: (world, { units }, player) =>
        world.kinds.squad.count === world.kinds.squad.capacity
          ? "There are too many squads."
          : checkSelection(world, units, player),
      apply(world, { units, name }, player) {
        const squad = world.spawn("squad", { Squad: { name, owner: player } });
        for (const id of ownOf(world, units, player)) world.MemberOf.add(id, squad, { since: world.tick });
      },
    },
  },
  systems: [
    walk,
    fight,
    {
      name: "muster",
      watch: ["Squad", "MemberOf"],
      // Squads are counted again only when one was formed or a member has fallen.
      run(world) {
        const { query, Squad, MemberOf } = world;
        if (query([Added(Squad)]).length + query([Removed(MemberOf)]).length > 0) countSquads(world);
      },
    },
  ],
  done: ({ Armies }) => Armies.alive.includes(0),
  result: ({ Armies }) => ({ alive: [...Armies.alive] }),
  // Now and then it sends a squad towards an enemy.
  bot(world, { player, act }) {
    const { query, Unit, Squad, Position, MemberOf, tick } = world;
    if (tick % 90 !== player * 45) return undefined;
    const squad = query([Squad]).find((id) => Squad.owner[id] === player) ?? NONE;
    const enemy = query([Unit]).find((id) => Unit.owner[id] !== player) ?? NONE;
    const units = MemberOf.sources(squad).slice(0, MOST_SELECTED);
    act({ type: "move", payload: { units, x: Math.floor(Position.x[enemy]), y: Math.floor(Position.y[enemy]) } });
    return undefined;
  },
});
