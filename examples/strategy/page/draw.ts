import { Ground } from "../schema.ts";
import type { GameWorld } from "./game.ts";
import type { Orders } from "./orders.ts";

export interface Shot {
  readonly tick: number;
  readonly values: { readonly from: number; readonly to: number };
}

const COLOURS = ["#5aa9ff", "#ff8a4c"];

function drawLand(pen: CanvasRenderingContext2D, { Land, settings: { side } }: GameWorld): void {
  pen.fillStyle = "#27372b";
  pen.fillRect(0, 0, side, side);
  pen.fillStyle = "#646b73";
  for (let cell = 0; cell < side * side; cell++) {
    if (Land.ground[cell] === Ground.of.rock) pen.fillRect(cell % side, Math.floor(cell / side), 1, 1);
  }
}

export function draw(pen: CanvasRenderingContext2D, world: GameWorld, orders: Orders, shots: readonly Shot[]): void {
  const { query, isAlive, Position, Unit, settings } = world;
  const scale = pen.canvas.width / settings.side;
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  drawLand(pen, world);
  pen.lineWidth = 0.12;
  pen.strokeStyle = "#fff";
  const selected = new Set(orders.selected);
  for (const id of query([Unit])) {
    pen.beginPath();
    pen.arc(Position.x[id], Position.y[id], 0.2 + Unit.health[id] / 400, 0, 2 * Math.PI);
    pen.fillStyle = COLOURS[Unit.owner[id]];
    pen.fill();
    if (selected.has(id)) pen.stroke();
  }
  const { from, to } = orders.drag ?? {};
  if (from && to) pen.strokeRect(from.x, from.y, to.x - from.x, to.y - from.y);
  pen.strokeStyle = "#ffe98a";
  pen.beginPath();
  for (const { values } of shots.filter(({ values }) => isAlive(values.from) && isAlive(values.to))) {
    pen.moveTo(Position.x[values.from], Position.y[values.from]);
    pen.lineTo(Position.x[values.to], Position.y[values.to]);
  }
  pen.stroke();
}
