import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { TickResult } from "retick";
import { toJson } from "../../src/replay/format/json.ts";
import { ME, arenaOf, type ArenaTick } from "../arena/arena-session.ts";
import { ControlsHint } from "../arena/controls-hint.tsx";
import { arenaControls } from "../arena/controls.ts";
import { Hud } from "../arena/hud.tsx";
import { PerkChoice } from "../arena/perk-choice.tsx";
import { playSounds } from "../arena/sounds.ts";
import { sceneFor } from "../scene-for.ts";
import { writeAddress } from "../ui/address.ts";
import { Dialog } from "../ui/dialog.tsx";
import { count } from "../ui/format.ts";
import { BUTTON, isHeld, onceEach } from "../ui/gamepad.ts";
import { useAbortable, useFrames, useRefresh, useWindowEvent } from "../ui/hooks.ts";
import { Facts, IconButton, SoundButton, StageSlot } from "../ui/parts.tsx";
import { useShell } from "../ui/shell.ts";
import { Devices } from "./devices.ts";
import type { Game } from "./game.ts";
import { resultFacts } from "./outcome.ts";
import { ResultDialog } from "./result-dialog.tsx";

const pressesStart = onceEach(() => isHeld(BUTTON.start));

/** The most play that a crash of the browser can lose. */
const KEEP_EVERY_MS = 1000;

/** Stores the run as it is played, and ends it however its screen is left. */
function useKeeping(game: Game): void {
  const { watch } = useShell();
  useAbortable((signal) => {
    game.keep();
    const timer = setInterval(() => game.keep(), KEEP_EVERY_MS);
    addEventListener("pagehide", () => void game.finish(), { signal });
    const playAgain = (): void => game.chosen && writeAddress({ play: toJson(game.chosen) });
    watch.beforeReload = playAgain;
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      if (watch.beforeReload === playAgain) watch.beforeReload = undefined;
      void game.finish();
    });
  }, []);
}

export function PlayScreen({ game }: { game: Game }): VNode {
  const { program, stage } = useShell();
  const { session } = game;
  const { camera } = stage;
  const arena = arenaOf(session);
  const refresh = useRefresh();
  const live = useMemo(() => {
    const devices = new Devices();
    const { controls } = program.module;
    const act = (action: object): void => session.submit({ ...action, player: ME } as never);
    const myInput = controls
      ? () => controls({ ...devices.read(camera), act }, session.world)
      : arena && arenaControls(arena.world, devices, camera);
    return { devices, myInput, scene: sceneFor(session, program), isDrawn: false, shownFile: game.file };
  }, []);
  const { devices, myInput, scene } = live;

  const setPaused = (isPaused: boolean): void => {
    game.isPaused = isPaused;
    refresh();
  };
  const onTick = (result: TickResult): void => {
    devices.settle();
    scene.onTick?.(result);
    if (arena) playSounds(arena.world, result as unknown as ArenaTick, camera);
  };

  useKeeping(game);
  useAbortable((signal) => devices.listen(stage.element, signal), []);
  // Space fires, and must not also press the button that was last clicked.
  useWindowEvent("keydown", (event) => event.code === "Space" && game.isRunning && event.preventDefault());
  useWindowEvent("blur", () => setPaused(true));
  useWindowEvent("drop", () => setPaused(true));
  useWindowEvent(
    "keydown",
    ({ code, repeat }) => ["Escape", "KeyP"].includes(code) && !repeat && setPaused(!game.isPaused),
  );
  useFrames((elapsedMs) => {
    if (pressesStart()) setPaused(!game.isPaused);
    const { isRunning, file } = game;
    if (isRunning) game.advance(elapsedMs, myInput, onTick);
    else devices.settle();
    if (stage.resize() || isRunning || !live.isDrawn) {
      scene.prepare?.(game.clock.fraction);
      scene.follow(camera);
      stage.draw(scene);
    }
    const isNews = isRunning || file !== live.shownFile;
    Object.assign(live, { isDrawn: true, shownFile: file });
    return isNews;
  });

  const dialog = game.file ? (
    <ResultDialog game={game} file={game.file} />
  ) : game.isPaused ? (
    <Dialog title="Paused">
      <div class="choices">
        <button class="primary" onClick={() => setPaused(false)}>
          Resume
        </button>
        <button onClick={() => void game.finish()}>End game</button>
      </div>
      {arena && <ControlsHint />}
    </Dialog>
  ) : (
    arena &&
    game.isChoosing && (
      <PerkChoice key={session.ticks} world={arena.world} onPick={(choice) => (game.pickPerk(choice), refresh())} />
    )
  );

  return (
    <main class="play" data-tick={session.ticks}>
      <StageSlot />
      {arena ? (
        <Hud session={arena} />
      ) : (
        <Facts
          look="facts readout"
          facts={[["Tick", count(session.ticks)], ...(game.failure ? [] : resultFacts(session))]}
        />
      )}
      <div class="corner">
        {arena && <SoundButton />}
        <IconButton icon="pause" label="Pause" disabled={Boolean(dialog)} onClick={() => setPaused(true)} />
      </div>
      {dialog}
    </main>
  );
}
