import type { VNode } from "preact";
import { arenaOf } from "../arena/arena-session.ts";
import { Dialog } from "../ui/dialog.tsx";
import { download, type RecordingFile } from "../ui/download.ts";
import { count } from "../ui/format.ts";
import { Facts } from "../ui/parts.tsx";
import { useShell } from "../ui/shell.ts";
import { startGame, type Game } from "./game.ts";
import { resultFacts } from "./outcome.ts";

const TITLES = { won: "Field cleared", lost: "Overrun", playing: "Game ended" };

export function ResultDialog({ game, file }: { game: Game; file: RecordingFile }): VNode {
  const { program, runs, play, view, showMenu, tell } = useShell();
  const { session, failure } = game;
  const title = failure ? "The simulation failed" : TITLES[arenaOf(session)?.world.Match.outcome ?? "playing"];
  return (
    <Dialog title={title}>
      {failure ? <p class="bad">{failure}</p> : <Facts look="scores" facts={resultFacts(session)} />}
      <div class="choices">
        <button
          class="primary"
          onClick={() => startGame(program, runs, game.chosen ?? session.settings).then(play, tell)}
        >
          Play again
        </button>
        <button onClick={() => view([file]).catch(tell)}>Watch replay</button>
        <button onClick={() => download(file, runs)}>Download recording</button>
        <button onClick={showMenu}>Menu</button>
      </div>
      <p class="faint">
        Seed {String(session.seed)} · {count(session.ticks)} ticks · {count(file.bytes.length)} bytes
      </p>
    </Dialog>
  );
}
