import { expect, test } from "vitest";
import { load } from "retick";
import strategy from "../../examples/strategy/simulation.ts";
import { network, straightRun } from "../net/network.ts";

test("two armies under rollback end as they do with no network", async () => {
  const [simulation, options] = [await load(strategy), { players: 2, seed: 3 }];
  const { world } = simulation.start(options);
  const armies = [0, 1].map((player) => world.query([world.Unit]).filter((id) => world.Unit.owner[id] === player));
  const orders = (player) => ({
    5: [{ type: "formSquad", payload: { units: armies[player].slice(0, 9), name: "Vanguard" } }],
    9: [{ type: "move", payload: { units: armies[player], x: 15, y: 32 } }],
  });
  const turn = (player, step) => ({ input: {}, actions: orders(player)[step - player] });
  const { peers, play } = network(simulation, options);
  play(400, turn);
  const alone = straightRun(simulation, options, 400, turn);
  expect(peers.map(({ session }) => session.stateHash)).toEqual([alone.stateHash, alone.stateHash]);
  expect(Math.max(...alone.world.Armies.alive)).toBeLessThan(30);
});
