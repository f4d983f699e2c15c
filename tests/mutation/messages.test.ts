// A message that is well formed is its sender's word, so a change may be taken. It must never lead to false agreement.

import crc32 from "crc-32";
import fc from "fast-check";
import { load, startPeer } from "retick";
import { expect, test } from "vitest";
import { river } from "../fixtures/unsound/river.ts";
import { rowing } from "../net/network.ts";
import { Net } from "../net/simulator/net.ts";
import tally from "../net/simulator/tally.ts";
import { forAll, jsonEdits, place, refused, unlessRefused } from "./mutate.ts";

/** Notes each confirmed tick's hash. */
function hashesOf(peer) {
  const hashes = [];
  peer.listen({ name: "hashes", afterTick: ({ tick }) => void (hashes[tick] = peer.confirmed.stateHash) });
  return hashes;
}

function expectTrueAgreement(peers, hashes) {
  const agreed = Math.min(...peers.map(({ agreedTick }) => agreedTick ?? 0));
  expect(new Set(hashes.map((own) => own[agreed])).size).toBe(1);
}

test("a changed JSON message is refused or noticed, and peers agree only on what they share", async () => {
  const boats = await load(river());
  const outcomes = new Set();
  const judge = (round, change, turn) => {
    const peers = [0, 1].map((player) => startPeer(boats, { seed: 3, players: 2, player, hashInterval: 2 }));
    const hashes = peers.map(hashesOf);
    for (let step = 1; step <= 24; step++) {
      for (const peer of peers) {
        const { input, actions } = rowing(peer.player, step);
        for (const action of actions) peer.submit(action);
        peer.advance(input);
      }
      for (const [from, to] of [peers, peers.toReversed()]) {
        const message = JSON.parse(JSON.stringify(from.messageFor(to.player)));
        const isTarget = step === round && to.player === 0;
        if (isTarget && turn) message.turns.at(-1)[0] = turn;
        if (unlessRefused(() => (to.receive(isTarget && !turn ? change(message) : message), true)) === undefined)
          outcomes.add("refused");
      }
    }
    expectTrueAgreement(peers, hashes);
    outcomes.add(peers[0].status);
  };
  forAll(150, fc.property(fc.integer({ min: 1, max: 14 }), jsonEdits, fc.constantFrom("", "", "", "40", "80"), judge));
  expect([...outcomes].sort()).toEqual(["desynced", "refused", "running"]);
});

/** The checksum starts from a value of the match's own. A CRC changes by the same amount whatever it started from. */
function withByte(bytes, at, value) {
  const changed = bytes.with(at % (bytes.length - 4), value);
  const [before, after] = [bytes, changed].map((message) => crc32.buf(message.subarray(0, -4)));
  const checksum = new DataView(changed.buffer, bytes.length - 4);
  checksum.setInt32(0, checksum.getInt32(0, true) ^ before ^ after, true);
  return changed;
}

test("a changed binary message is refused or noticed, and players agree only on what they share", async () => {
  const simulation = await load(tally);
  const outcomes = new Set();
  const judge = (edits) => {
    const net = new Net(simulation, { seed: 3, players: 2, hashInterval: 4, timeout: 500 }, { delay: 2 });
    const play = (match) =>
      void (match.session.ticks % 5 === 3 && match.submit({ type: "stir", payload: { last: 4 } }));
    const players = [0, 1].map((seat) => net.start(seat, { play }).match);
    const hashes = players.map(hashesOf);
    net.join(2);
    net.tap = (_from, to, bytes) => {
      for (const [, at, value] of edits.filter(([frame]) => frame === net.frame)) {
        const isTaken = unlessRefused(() => (net.nodes.get(to)?.match.receive(withByte(bytes, at, value)), true));
        outcomes.add(isTaken ? "taken" : "refused");
      }
    };
    try {
      net.run(40);
    } catch (error) {
      // A true message may no longer follow from a false one.
      refused(error);
    }
    expectTrueAgreement(players, hashes);
  };
  forAll(60, fc.property(fc.array(fc.tuple(fc.nat(25), place, fc.nat(255)), { minLength: 1, maxLength: 3 }), judge));
  expect([...outcomes].sort()).toEqual(["refused", "taken"]);
});
