import { FixedStepClock, joinMatch, load, record, startMatch, type Recorder } from "retick";
import strategy from "../simulation.ts";
import { Connection, type Welcome } from "./connection.ts";
import { draw, type Shot } from "./draw.ts";
import { SIDES, type Game } from "./game.ts";
import { Orders, type Point } from "./orders.ts";
import { element, say, show, showPanel } from "./panel.ts";

const SHOT_TICKS = 4;
const SEAT_NEWS = { joined: "has joined", left: "has left", timedOut: "has timed out" };

const simulation = await load(strategy);
const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const recordingLink = element("recording") as HTMLAnchorElement;
let current: { readonly game: Game; readonly orders: Orders } | undefined;
let recorder: Recorder<Uint8Array> | undefined;
let shots: Shot[] = [];

function open({ id, seed, address, isFirst }: Welcome): void {
  const game: Game = (isFirst ? startMatch : joinMatch)(simulation, {
    ...(address < SIDES.length ? { player: address } : { spectator: address }),
    ...{ id, seed, players: SIDES.length, seated: isFirst ? [address] : undefined },
    onSync: (confirmed) => (recorder = record(confirmed)),
    onSeat: ({ player, state }) => say(`${SIDES[player]} ${SEAT_NEWS[state]}.`),
    onCommand(command) {
      if (command.type === "shot") shots.push(command);
      else say(`${command.values.name} of ${SIDES[command.values.owner]} has fallen.`);
    },
  });
  game.listen({
    name: "refusals",
    afterTick({ actions }) {
      for (const action of actions) if (!action.accepted && action.player === address) say(action.reason);
    },
  });
  current = { game, orders: new Orders(game, say) };
  recordingLink.hidden = true;
  shots = [];
}

const connection = new Connection({
  onWelcome: open,
  onBytes: (bytes, sender) => current?.game.receive(bytes, sender),
  onGone: (player) => current?.game.drop(player),
  // The others have dropped this player, so it must not play on alone.
  onClose() {
    current?.game.dispose();
    current = recorder = undefined;
    show("status", "Connecting");
  },
});

async function offerRecording(finished: Recorder<Uint8Array>): Promise<void> {
  recorder = undefined;
  recordingLink.href = URL.createObjectURL(new Blob([new Uint8Array(await finished.finish())]));
  recordingLink.hidden = false;
}

const clock = new FixedStepClock({ tickRate: strategy.tickRate });
let lastMs = performance.now();

new Worker("/metronome.js").onmessage = (): void => {
  const elapsedMs = performance.now() - lastMs;
  lastMs += elapsedMs;
  if (!current) return;
  const { game } = current;
  for (let ticks = clock.advance(Math.max(0, elapsedMs) * game.pace); ticks > 0; ticks--) {
    game.advance();
    for (const { to, bytes } of game.outgoing()) connection.send(to, bytes);
  }
  shots = shots.filter(({ tick }) => tick > game.session.ticks - SHOT_TICKS);
  if (game.status === "done" && recorder) void offerRecording(recorder);
  // Both players have reloaded at once, and nobody has the match any more.
  if (game.status === "cutOff" && game.address < SIDES.length && !recorder && game.confirmed.ticks === 0) {
    connection.askForNewMatch();
  }
};

let drawnTick = -1;

function paint(): void {
  requestAnimationFrame(paint);
  if (!current) return;
  const { game, orders } = current;
  showPanel(game, orders);
  if (game.session.ticks === drawnTick && !orders.drag) return;
  drawnTick = game.session.ticks;
  const pixels = Math.round(canvas.clientWidth * devicePixelRatio);
  if (canvas.width !== pixels || canvas.height !== pixels) canvas.width = canvas.height = pixels;
  draw(canvas.getContext("2d") as CanvasRenderingContext2D, game.session.world, orders, shots);
}
paint();

function cellAt({ offsetX, offsetY }: PointerEvent, { session }: Game): Point {
  const scale = session.settings.side / canvas.clientWidth;
  return { x: offsetX * scale, y: offsetY * scale };
}

canvas.onpointerdown = (event): void => {
  canvas.setPointerCapture(event.pointerId);
  if (current) current.orders.drag = { from: cellAt(event, current.game), to: cellAt(event, current.game) };
};
canvas.onpointermove = (event): void => {
  if (current?.orders.drag) current.orders.drag.to = cellAt(event, current.game);
};
canvas.onpointerup = (): void => current?.orders.release();
canvas.oncontextmenu = (event): void => event.preventDefault();
element("restart").onclick = (): void => connection.askForNewMatch();
document.forms[0].onsubmit = (event): void => {
  event.preventDefault();
  current?.orders.formSquad((document.querySelector("input") as HTMLInputElement).value);
  document.forms[0].reset();
};
