import type { Session } from "retick";
import { isObject } from "../../src/replay/format/json.ts";
import { arenaOf } from "../arena/arena-session.ts";
import { clockTime, count, valueText } from "../ui/format.ts";

const MOST_FACTS = 8;
const MOST_CHARACTERS = 120;

/** How a game stands. */
export function resultFacts(session: Session): [name: string, value: string][] {
  const arena = arenaOf(session);
  if (arena) {
    const { score, kills, level, ticks } = arena.result;
    return [
      ["Score", count(score)],
      ["Time", clockTime(ticks / 60)],
      ["Kills", count(kills)],
      ["Level", String(level)],
    ];
  }
  const { result } = session;
  const entries = isObject(result) ? Object.entries(result) : result === undefined ? [] : [["Result", result] as const];
  return entries.slice(0, MOST_FACTS).map(([name, value]) => [name, valueText(value)]);
}

/** One line, for a list of runs. It never throws, as a failed run is to be kept too. */
export function summaryOf(session: Session): string {
  if (session.failure) return "failed";
  try {
    const arena = arenaOf(session);
    if (arena) return `${arena.settings.mode} · score ${count(arena.result.score)}`;
    const facts = resultFacts(session).map((fact) => fact.join(" "));
    return facts.join(" · ").slice(0, MOST_CHARACTERS);
  } catch {
    return "failed";
  }
}
