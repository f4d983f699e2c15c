// What a wrong guess or a stall must not do to the player.

import { observe, onAdd, onRemove, query } from "bitecs";
import { defineSimulation, load, startPeer, t } from "retick";
import { describe, expect, it } from "vitest";

/** Two peers whose link is down from frame 2 to `lastDown`. `inputs(frame)` gives both players'. */
async function play(members, inputs, { lastDown = 6, frames = 40, own = {}, watch = () => {} } = {}) {
  const simulation = await load(defineSimulation({ id: "guess", systems: [], ...members }));
  const peers = [own, {}].map((more, player) => startPeer(simulation, { players: 2, player, inputDelay: 0, ...more }));
  for (let frame = 1; frame <= frames; frame++) {
    peers.forEach((peer) => peer.advance(inputs(frame)[peer.player] ?? {}));
    watch(peers[0], frame);
    if (frame === 1 || frame > lastDown) peers.forEach((peer, at) => peer.receive(peers[1 - at].messageFor(at)));
  }
  return peers[0];
}

describe("during a stall", () => {
  /** The inputs that took effect, without repeats, given those of frames 15 and on. */
  async function taken(usual, during) {
    const seen = [];
    const input = { jump: t.bool, buttons: t.u16, x: t.i16 };
    const watch = (peer, frame) =>
      frame === 1 && peer.listen({ name: "log", afterTick: (_, { world }) => seen.push({ ...world.inputs[0] }) });
    await play({ input }, (frame) => [{ ...usual, ...during[frame - 15] }], { lastDown: 30, frames: 50, watch });
    const texts = seen.map(({ jump, buttons, x }) => `${Number(jump)} ${buttons} ${x}`);
    return texts.filter((text, at) => text !== texts[at - 1]).slice(1);
  }

  it("each tap counts, with the place where it was made", async () => {
    const during = [{ jump: true, x: 5 }, { x: 6 }, { x: 7 }, { jump: true, x: 8 }];
    expect(await taken({ x: 1 }, during)).toEqual(["1 0 5", "0 0 6", "1 0 8", "0 0 1"]);
  });

  it("a release counts, and so does one bit among held buttons", async () => {
    expect(await taken({ jump: true }, [{ jump: false }])).toEqual(["0 0 0", "1 0 0"]);
    expect(await taken({ buttons: 1 }, [{ buttons: 3 }])).toEqual(["0 3 0", "0 1 0"]);
  });

  it("a pointer that moves does not queue up", async () => {
    const moves = Array.from({ length: 40 }, (_, at) => ({ x: at + 2 }));
    expect((await taken({ x: 1 }, moves))[0]).toBe("0 0 20");
  });
});

describe("a predicted command", () => {
  const bell = {
    input: { steps: t.u8 },
    resources: { Walker: { at: t.u32 } },
    commands: { ring: { fields: { pitch: t.u8 } } },
    systems: [
      function walk({ Walker, inputs, commands }) {
        if (Walker.at < 5 && (Walker.at += inputs[1].steps) >= 5) commands.ring.emit({ pitch: 60 });
      },
    ],
  };
  async function heard(steps) {
    const calls = [];
    const own = {
      onCommand: (command) => calls.push(command),
      onCancel: (command) => calls.push(calls.indexOf(command)),
    };
    await play(bell, (frame) => [{}, { steps: steps(frame) }], { own });
    return calls;
  }
  const guess = { tick: 5, type: "ring", values: { pitch: 60 }, predicted: true };

  it.each([
    ["later", (frame) => Number(frame !== 3)],
    ["earlier", (frame) => (frame === 1 ? 1 : 2)],
    ["past the ticks that were run again", (frame) => Number(frame === 1 || frame > 7)],
  ])("plays once when a rollback moves it %s", async (_, steps) => expect(await heard(steps)).toEqual([guess]));

  it("is cancelled if it never happens", async () => {
    expect(await heard((frame) => Number(frame === 1))).toEqual([guess, 0]);
  });
});

describe("a system that throws", () => {
  const mines = {
    input: { lay: t.bool },
    components: { Mine: {} },
    kinds: { mine: { capacity: 3, has: ["Mine"] } },
    systems: [({ inputs, spawn }) => void (inputs[1].lay && spawn("mine"))],
  };

  it("on a guess only holds the prediction at the tick before", async () => {
    const drawn = [];
    const watch = ({ session }) => drawn.push([session.ticks, session.world.kinds.mine.count]);
    await play(mines, (frame) => [{}, { lay: frame === 1 }], { watch });
    expect([drawn[5], drawn.at(-1)]).toEqual([
      [3, 3],
      [40, 1],
    ]);
  });

  it("on the real inputs is an error", async () => {
    await expect(play(mines, () => [{}, { lay: true }])).rejects.toThrow(/At tick 4/);
  });
});

describe("the bitECS view", () => {
  const range = {
    input: { fire: t.u8 },
    components: { Shot: { weapon: t.u8 } },
    kinds: { shot: { capacity: 40, has: ["Shot"] } },
    setup: ({ spawn }) => void spawn("shot", { Shot: { weapon: 9 } }),
    systems: [({ inputs, spawn }) => void (inputs[1].fire && spawn("shot", { Shot: { weapon: inputs[1].fire } }))],
  };

  function renderer({ ecs, Shot }) {
    const [sprites, made] = [new Map(), []];
    observe(ecs, onAdd(Shot), (id) => (sprites.set(id, Shot.weapon[id]), made.push(id)));
    observe(ecs, onRemove(Shot), (id) => sprites.delete(id));
    return { made, draw: () => (query(ecs, [Shot]), [...sprites].sort().map(([, weapon]) => weapon)) };
  }

  it("follows a peer whose guess gave an id and stamp to another entity, and keeps the older ones", async () => {
    let view;
    const watch = ({ session }) => (view ??= renderer(session.world)).draw();
    await play(range, (frame) => [{}, { fire: [1, 2, 2][frame - 1] ?? 0 }], { watch });
    expect(view.draw()).toEqual([1, 2, 2]);
    expect(view.made).not.toContain(0);
  });

  it("follows restores between two futures", async () => {
    const session = (await load(defineSimulation({ id: "range", ...range }))).start({ players: 2 });
    const { draw, made } = renderer(session.world);
    const before = session.snapshot();
    const futures = [1, 2].map((fire) => {
      session.restore(before);
      session.tick([{}, { fire }]);
      expect(draw()).toEqual([fire]);
      return session.snapshot();
    });
    expect([0, 0, 1].map((at) => (session.restore(futures[at]), draw()))).toEqual([[1], [1], [2]]);
    expect(made).toEqual([1, 1, 1, 1]);
  });
});
