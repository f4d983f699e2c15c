import { startPeer } from "retick";
import { createRng } from "retick/math";

/** Peers on a link that delays, reorders, repeats and loses messages, which it carries as JSON. */
export function network(simulation, options, { delay = 6, loss = 0.05, each = () => ({}) } = {}) {
  const luck = createRng({ algorithm: "xorshift32", seed: 5 });
  const peers = Array.from({ length: options.players }, (_, player) =>
    startPeer(simulation, { ...options, player, ...each(player) }),
  );
  const steps = peers.map(() => 0);
  let [flying, now] = [[], 0];

  function carry() {
    for (const peer of peers) {
      for (const { player } of peers.filter((other) => other !== peer)) {
        const text = JSON.stringify(peer.messageFor(player));
        const copies = luck.chance(loss) ? 0 : luck.chance(0.1) ? 2 : 1;
        for (let copy = 0; copy < copies; copy++) flying.push({ due: now + luck.below(delay + 1), player, text });
      }
    }
    for (const { due, player, text } of flying) if (due <= now) peers[player].receive(JSON.parse(text));
    flying = flying.filter(({ due }) => due > now);
    now++;
  }

  /** `turn(player, step)` gives the input and actions of a player's nth call that moves on. */
  function play(ticks, turn, afterFrame = () => {}) {
    const submitted = peers.map(() => 0);
    while (peers.some((peer) => peer.status === "running" && (peer.agreedTick ?? 0) < ticks)) {
      if (now > ticks * 20 + 200) throw new Error("The peers are stuck.");
      for (const peer of peers) {
        const { player } = peer;
        const { input, actions = [] } = turn(player, steps[player] + 1);
        if (submitted[player] <= steps[player]) for (const action of actions) peer.submit(action);
        submitted[player] = steps[player] + 1;
        if (steps[player] === ticks) peer.settle();
        else if (peer.advance(input)) steps[player]++;
        afterFrame(peer);
      }
      carry();
    }
  }

  return { peers, play };
}

/** The same turns with no network. `watch` sees each tick's result. */
export function straightRun(simulation, { inputDelay = 2, seed, players, settings }, ticks, turn, watch = () => {}) {
  const session = simulation.start({ seed, players, settings });
  while (session.ticks < ticks && !session.done) {
    const step = session.ticks + 1 - inputDelay;
    const turns = Array.from({ length: players }, (_, player) => (step > 0 ? turn(player, step) : {}));
    const actions = turns.flatMap(({ actions = [] }, player) => actions.map((action) => ({ ...action, player })));
    watch(
      session.tick(
        turns.map(({ input }) => input),
        { actions },
      ),
    );
  }
  return session;
}

/** For the river: an input that changes every few ticks, and now and then an action that may be rejected. */
export const rowing = (player, step) => ({
  input: { row: (Math.floor(step / (3 + player)) % 3) - 1 },
  actions: step % (11 + player) === 0 ? [{ type: "pay", payload: { coins: 3 + (step % 5) } }] : [],
});
