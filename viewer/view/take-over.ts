import { openPlayback } from "retick";
import { Game } from "../play/game.ts";
import type { RunStore } from "../runs/run-store.ts";
import type { Viewer } from "./viewer.ts";

const SLICE_MS = 12;

const NOT_REPEATED =
  "The run cannot be taken over here: replayed again, it does not reach the state on the screen. Try `retick check` and `retick parity`.";

/**
 * A live game from the state on the screen, whose recording begins with what led there. `Playback.takeOver` does the
 * like in one go, which would hold up the page.
 */
export async function takeOver(
  { session, side, source, tick, target }: Viewer,
  runs: RunStore,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Game | undefined> {
  const { recording } = side;
  const from = side.rootOf(tick, source);
  const shownHash = target === undefined ? session.stateHash : undefined;
  const playback = openPlayback(session.simulation, recording, {
    backend: session.backend,
    verify: false,
    cacheBytes: 0,
  });
  playback.seek(from);
  const { description } = recording.metadata;
  const game = new Game(playback.session, runs, { description, embedAssets: Object.keys(recording.assets).length > 0 });
  const markers = [
    ...recording.markers.filter((marker) => marker.tick >= from && marker.tick <= tick),
    { tick, name: "Taken over" },
  ];
  for (let deadline = 0, marked = 0; !signal.aborted; playback.step()) {
    while (markers[marked]?.tick === playback.tick) game.mark(markers[marked++].name);
    if (playback.tick === tick) {
      if (shownHash !== undefined && shownHash !== playback.session.stateHash) throw new Error(NOT_REPEATED);
      return Object.assign(game, { isPaused: true });
    }
    if (performance.now() < deadline) continue;
    onProgress((playback.tick - from) / (tick - from));
    await new Promise((resume) => setTimeout(resume));
    deadline = performance.now() + SLICE_MS;
  }
  playback.session.dispose();
  return undefined;
}
