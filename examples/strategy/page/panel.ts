import type { MatchStatus } from "retick";
import { SIDES, type Game } from "./game.ts";
import type { Orders } from "./orders.ts";

const LOG_LINES = 8;
const lines: string[] = [];

export const element = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;

export function show(id: string, text: string): void {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export function say(text: string): void {
  lines.unshift(text);
  lines.splice(LOG_LINES);
  show("log", lines.join("\n"));
}

function headline({ status, address, missing, confirmed }: Game): string {
  if (missing.length > 0 && status !== "done") return `Waiting for ${SIDES[missing[0]]}`;
  const winner = SIDES[confirmed.world.Armies.alive.findIndex((alive) => alive > 0)];
  const texts: Record<MatchStatus, string> = {
    joining: "Joining",
    playing: `Playing ${SIDES[address]}`,
    watching: "Watching",
    cutOff: "No player is in reach",
    left: "You have left",
    done: `${winner} has won`,
    desynced: "Out of step",
  };
  return texts[status];
}

function showSquads({ session: { world }, address }: Game, orders: Orders): void {
  const { query, Squad, MemberOf } = world;
  const squads = query([Squad]).filter((id) => Squad.owner[id] === address);
  const list = element("squads");
  // Buttons are kept, since one that is replaced between press and release is never clicked.
  while (list.children.length > squads.length) list.lastChild?.remove();
  squads.forEach((id, at) => {
    const button = (list.children[at] ?? list.appendChild(document.createElement("button"))) as HTMLElement;
    const label = `${Squad.name.get(id)} (${Squad.size[id]})`;
    if (button.textContent !== label) button.textContent = label;
    button.onclick = (): void => orders.select(MemberOf.sources(id));
  });
}

export function showPanel(game: Game, orders: Orders): void {
  const { query, Unit, Route, Armies } = game.session.world;
  const armies = SIDES.map((side, player) => {
    const marching = query([Route]).filter((id) => Unit.owner[id] === player).length;
    return `${side}: ${Armies.alive[player]} units, ${marching} marching${game.seats[player] === "empty" ? " (no player)" : ""}`;
  });
  const { roundTripMs, rollbacks, stalls } = game.stats;
  const trip = roundTripMs.flatMap((ms) => (ms === null ? [] : `round trip ${Math.round(ms)} ms`));
  show("status", headline(game));
  show("armies", armies.join("\n"));
  show(
    "link",
    `Agreed up to tick ${game.agreedTick ?? 0}\n${[...trip, `${rollbacks} rollbacks`, `${stalls} stalls`].join(", ")}`,
  );
  element("orders").hidden = game.address >= SIDES.length;
  showSquads(game, orders);
}
