import type { VNode } from "preact";
import { isObject } from "../../src/replay/format/json.ts";
import { arenaOf } from "../arena/arena-session.ts";
import { download, type RecordingFile } from "../ui/download.ts";
import { clockTime, count, valueText } from "../ui/format.ts";
import { Dialog, Facts, type Fact } from "../ui/parts.tsx";
import { useShell } from "../ui/shell.ts";
import { startGame, type Game } from "./game.ts";

const TITLES = { won: "Field cleared", lost: "Overrun", playing: "Game ended" };
const MOST_FACTS = 8;

export function resultFacts({ session, failure }: Game): Fact[] {
  if (failure) return [];
  const arena = arenaOf(session);
  if (arena) {
    const { score, kills, level, ticks } = arena.result;
    return [
      ["Score", count(score)],
      ["Time", clockTime(ticks / 60)],
      ["Kills", count(kills)],
      ["Level", level],
    ];
  }
  const { result } = session;
  const entries = isObject(result) ? Object.entries(result) : result === undefined ? [] : [["Result", result] as const];
  return entries.slice(0, MOST_FACTS).map(([name, value]) => [name, valueText(value)]);
}

export function ResultDialog({ game, file }: { game: Game; file: RecordingFile }): VNode {
  const { program, play, view, showMenu, tell } = useShell();
  const { session, failure } = game;
  const title = failure ? "The simulation failed" : TITLES[arenaOf(session)?.world.Match.outcome ?? "playing"];
  return (
    <Dialog title={title}>
      {failure ? <p class="bad">{failure}</p> : <Facts look="scores" facts={resultFacts(game)} />}
      <div class="choices">
        <button class="primary" onClick={() => startGame(program, session.settings).then(play, tell)}>
          Play again
        </button>
        <button onClick={() => view([file])}>Watch replay</button>
        <button onClick={() => download(file)}>Download recording</button>
        <button onClick={showMenu}>Menu</button>
      </div>
      <p class="faint">
        Seed {String(session.seed)} · {count(session.ticks)} ticks · {count(file.bytes.length)} bytes
      </p>
    </Dialog>
  );
}
