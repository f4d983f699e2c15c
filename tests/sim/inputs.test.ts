import { botInputs, t } from "retick";
import { expect, test } from "vitest";
import { start, thrown } from "../fixtures/small-worlds.ts";

const input = {
  dx: t.axis,
  aim: t.angle,
  fire: t.bool,
  gear: t.enum(["low", "high"]),
  power: t.u8.range(0, 9).default(5),
  x: t.f32,
};
const NEUTRAL = { dx: 0, aim: 0, fire: false, gear: "low", power: 5, x: 0 };

async function watching(more = {}) {
  let seen;
  const systems = [({ inputs }) => (seen = inputs.map((frame) => ({ ...frame })))];
  const session = await start({ input, systems, ...more }, { players: 3, seed: 2n ** 32n + 11n });
  return { session, see: (inputs) => (session.tick(inputs), seen) };
}

test("frames are in player order however they arrive, and what is missing is neutral", async () => {
  const { see } = await watching();
  const [first, third] = [{ fire: true }, { gear: "high", power: 0 }];
  const expected = [{ ...NEUTRAL, ...first }, NEUTRAL, { ...NEUTRAL, ...third }];
  expect(see([first, null, third])).toEqual(expected);
  expect(
    see(
      new Map([
        [2, third],
        [0, first],
      ]),
    ),
  ).toEqual(expected);
  expect(see({ 2: third, 0: first })).toEqual(expected);
  expect(see(undefined)).toEqual([NEUTRAL, NEUTRAL, NEUTRAL]);
});

test("input is quantised before a system sees it, and a quantised value stays as it is", async () => {
  const { see } = await watching();
  const frames = see([
    { dx: 0.5, aim: 1, x: 0.1 },
    { dx: -7, aim: 1 + 4 * Math.PI },
    { dx: -0.001, aim: Math.PI },
  ]);
  expect(frames.map(({ dx }) => dx)).toEqual([Math.fround(64 / 127), -1, 0]);
  expect(frames[0].aim).toBeCloseTo((Math.round(32768 / Math.PI) * Math.PI) / 32768, 6);
  expect([frames[1].aim, frames[2].aim, frames[0].x]).toEqual([frames[0].aim, Math.fround(-Math.PI), Math.fround(0.1)]);
  expect(see(frames)).toEqual(frames);
});

test.each([
  [[{ dx: NaN }], /"dx" must be a finite number, not NaN/],
  [[{ x: 1e39 }], /"x" must be a finite number/],
  [[{}, { jump: true }], /Unknown input field "jump". Use one of: dx, aim/],
  [[{ fire: 1 }], /"fire" must be true or false/],
  [[{ gear: "top" }], /one of low, high/],
  [[{ power: 10 }], /whole number from 0 to 9, not 10/],
  [[{}, {}, {}, {}], /no player 3: this session has 3/],
  [{ dx: 1 }, /Inputs go by player/],
  [["left"], /Player 0's input must be an object/],
  [7, /must be a list/],
  [null, /must be a list/],
  [new Uint8Array(2), /has 30 bytes, not 2/],
  [new Uint8Array(30).fill(255), /no player can give/],
])("%o is refused before anything changes", async (inputs, message) => {
  const { session } = await watching({ actions: { wave: { apply() {} } } });
  session.submit({ type: "wave" });
  const hash = session.stateHash;
  expect(thrown(() => session.tick(inputs))).toMatchObject({ code: "input", message: expect.stringMatching(message) });
  expect([session.stateHash, session.tick().actions.length]).toEqual([hash, 1]);
});

test("a system cannot write to an input", async () => {
  const session = await start({ input, systems: [({ inputs }) => (inputs[0].dx = 1)] });
  expect(() => session.tick()).toThrow(/dx/);
});

test("a bot gives each player's input from the seed, and may act", async () => {
  const bot = (_, { player, seed, act }) => (player === 1 ? act({ type: "wave" }) : { x: seed + player });
  const { session, see } = await watching({ bot, actions: { wave: { apply() {} } } });
  expect(see(botInputs(session)).map(({ x }) => x)).toEqual([11, 0, 13]);
  expect(session.tick(botInputs(session)).actions).toMatchObject([{ type: "wave", player: 1, accepted: true }]);
});

test("opposite inputs are seen as opposite, half way between two steps too", async () => {
  const { see } = await watching();
  const angleStep = Math.fround(Math.PI / 32768);
  for (const steps of [0.5, 1.5, 12.7, 63.5, 126.5]) {
    const [dx, aim] = [steps / 127, steps * angleStep];
    const [ahead, back] = see([
      { dx, aim },
      { dx: -dx, aim: -aim },
    ]);
    expect(ahead.dx).toBe(Math.fround(Math.round(steps) / 127));
    expect([ahead.dx + back.dx, ahead.aim + back.aim]).toEqual([0, 0]);
  }
});
