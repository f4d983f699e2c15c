import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { arenaOf, type ArenaTick } from "../arena/arena-session.ts";
import { Hud } from "../arena/hud.tsx";
import { playSounds } from "../arena/sounds.ts";
import { sceneFor } from "../scene-for.ts";
import type { Point } from "../stage/camera.ts";
import { nearestEntity } from "../stage/places.ts";
import { readAddress, type Address } from "../ui/address.ts";
import { count } from "../ui/format.ts";
import { isTaken, useAbortable, useFrames, useRefresh, useWindowEvent } from "../ui/hooks.ts";
import { SoundButton, StageSlot } from "../ui/parts.tsx";
import { useShell } from "../ui/shell.ts";
import type { Desk } from "./desk.ts";
import { useFindings } from "./findings.ts";
import { listenForGestures } from "./gestures.ts";
import { KeyButton } from "./key-button.tsx";
import { Lookout } from "./lookout.ts";
import { selectionOf } from "./marks.ts";
import { followPlayhead, obeyAddress } from "./playhead-address.ts";
import { ACTIONS, shortcutOf } from "./shortcuts.ts";
import { SidePanel, type Tab } from "./side-panel.tsx";
import { flawsOf } from "./standing.ts";
import { TopBar } from "./top-bar.tsx";
import { Transport } from "./transport.tsx";
import type { Viewer } from "./viewer.ts";

const CLICK_REACH_PIXELS = 28;
const FASTEST_HEARD = 2;

/** A seek that is under way, or what stopped one. The file's keyframes may lead past either. */
function Banner({ desk: { viewer, act } }: { desk: Desk }): VNode | null {
  const { playback, tick, target, failure, source } = viewer;
  if (target === undefined && !failure) return null;
  const hasShortcut = source === "replayed" && playback.recording.keyframeBefore(viewer.wantedTick) > playback.tick;
  return (
    <div class={failure ? "banner bad" : "banner seeking"} role={failure ? "alert" : undefined}>
      <p>{failure ?? `Seeking: tick ${count(playback.tick)} of ${count(tick)}`}</p>
      {hasShortcut && (
        <button onClick={() => act(() => (viewer.source = "stored"))}>Jump by the stored keyframe, unchecked</button>
      )}
    </div>
  );
}

export function ViewScreen({ viewer, start }: { viewer: Viewer; start: Address }): VNode {
  const { program, stage, tell } = useShell();
  const { session, playback, comparison } = viewer;
  const isAlone = comparison.against === "keyframes";
  const arena = arenaOf(session);
  const refresh = useRefresh();
  const findings = useFindings(viewer);
  const [tab, setTab] = useState<Tab>(isAlone ? "State" : "Diff");
  const { lookout, keepAddress } = useMemo(() => {
    const scene = sceneFor(session, program);
    viewer.onTick = (result) => {
      scene.onTick?.(result);
      const isHeard = viewer.target === undefined && playback.speed <= FASTEST_HEARD;
      if (arena && isHeard) playSounds(arena.world, result as unknown as ArenaTick, stage.camera);
    };
    return { lookout: new Lookout(stage, scene, viewer), keepAddress: followPlayhead(viewer) };
  }, []);

  const act = (change: () => unknown): void => {
    try {
      change();
    } catch (error) {
      tell(error);
    }
    lookout.isStale = true;
    refresh();
  };
  const desk: Desk = { viewer, lookout, findings, act };
  const select = (point: Point): void => {
    const id = nearestEntity(session, point, CLICK_REACH_PIXELS / stage.camera.zoom);
    viewer.selection = id === undefined ? undefined : selectionOf(session, id);
    if (id === undefined) return;
    // What was clicked stays under the pointer.
    if (lookout.mode === "follow") lookout.mode = "free";
    setTab("State");
  };

  useLayoutEffect(() => {
    if (flawsOf(viewer)) tell(flawsOf(viewer));
    act(() => obeyAddress(viewer, start) || viewer.setPlaying(isAlone));
  }, []);
  useLayoutEffect(() => {
    const { divergence } = findings;
    if (!divergence) return;
    comparison.hasParted = true;
    if (isAlone) setTab("Diff");
    act(() => viewer.hasSought || viewer.step(divergence.tick - viewer.tick));
  }, [findings.divergence]);
  useAbortable((signal) => {
    const onPan = (): void => act(() => (lookout.mode = "free"));
    listenForGestures(
      stage,
      { onPan, onZoom: () => act(() => lookout.keepZoom()), onClick: (point) => act(() => select(point)) },
      signal,
    );
  }, []);
  useWindowEvent("hashchange", () => viewer.files[0].address && act(() => obeyAddress(viewer, readAddress())));
  useWindowEvent("keydown", (event) => {
    const shortcut = shortcutOf(event);
    if (!shortcut || isTaken(event)) return;
    event.preventDefault();
    act(() => ACTIONS[shortcut](desk));
  });
  useFrames((elapsedMs) => {
    const hasChanged = viewer.advance(elapsedMs);
    keepAddress(elapsedMs);
    lookout.isStale ||= hasChanged;
    lookout.draw();
    return hasChanged;
  });

  return (
    <main class="view" data-tick={viewer.target === undefined ? viewer.tick : undefined}>
      <TopBar desk={desk} />
      <div class="picture">
        <StageSlot />
        {arena && <Hud session={arena} />}
        <div class="corner">
          <KeyButton desk={desk} does="-" icon="minus" label="Zoom out" />
          <KeyButton desk={desk} does="+" icon="plus" label="Zoom in" />
          <KeyButton desk={desk} does="0" icon="fit" label="Whole world" isOn={lookout.mode === "fit"} />
          <KeyButton desk={desk} does="f" icon="follow" label="Follow" isOn={lookout.mode === "follow"} />
          {arena && <SoundButton />}
        </div>
        <Banner desk={desk} />
      </div>
      <Transport desk={desk} />
      <SidePanel desk={desk} tab={tab} onTab={setTab} />
    </main>
  );
}
