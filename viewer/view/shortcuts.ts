import type { Desk } from "./desk.ts";
import { SPEEDS } from "./viewer.ts";

const ZOOM_STEP = 1.4;

function changeSpeed({ viewer: { playback } }: Desk, steps: number): void {
  playback.speed = SPEEDS[SPEEDS.indexOf(playback.speed) + steps] ?? playback.speed;
}

function stopsOf({ viewer, findings }: Desk): number[] {
  const { markers, metadata } = viewer.playback.recording;
  const ticks = [metadata.startTick, metadata.endTick, ...markers.map(({ tick }) => tick)];
  return ticks.concat(findings.divergence?.tick ?? []).sort((a, b) => a - b);
}

const second = ({ viewer }: Desk): number => Math.ceil(viewer.playback.recording.metadata.tickRate);

export function setRange({ viewer }: Desk, end: "from" | "to"): void {
  const { range } = viewer;
  const { startTick, endTick } = viewer.playback.recording.metadata;
  range[end] = viewer.tick;
  if (range.from > range.to) Object.assign(range, end === "from" ? { to: endTick } : { from: startTick });
}

/** By `KeyboardEvent.key`, with `Shift+` before an arrow. */
export const ACTIONS = {
  " ": ({ viewer }) => viewer.setPlaying(!viewer.isPlaying),
  ArrowLeft: ({ viewer }) => viewer.step(-1),
  ArrowRight: ({ viewer }) => viewer.step(1),
  "Shift+ArrowLeft": (desk) => desk.viewer.goTo(desk.viewer.tick - second(desk)),
  "Shift+ArrowRight": (desk) => desk.viewer.goTo(desk.viewer.tick + second(desk)),
  Home: ({ viewer }) => viewer.goTo(0),
  End: ({ viewer }) => viewer.goTo(Infinity),
  "[": (desk) => desk.viewer.goTo(stopsOf(desk).findLast((tick) => tick < desk.viewer.tick) ?? 0),
  "]": (desk) => desk.viewer.goTo(stopsOf(desk).find((tick) => tick > desk.viewer.tick) ?? Infinity),
  ArrowUp: (desk) => changeSpeed(desk, 1),
  ArrowDown: (desk) => changeSpeed(desk, -1),
  l: ({ viewer }) => ((viewer.loops = !viewer.loops), viewer.setPlaying(viewer.isPlaying)),
  i: (desk) => setRange(desk, "from"),
  o: (desk) => setRange(desk, "to"),
  "+": ({ lookout }) => lookout.zoomBy(ZOOM_STEP),
  "-": ({ lookout }) => lookout.zoomBy(1 / ZOOM_STEP),
  "0": ({ lookout }) => lookout.setMode("fit"),
  f: ({ lookout }) => lookout.setMode("follow"),
  Escape: ({ viewer }) => (viewer.selection = undefined),
} satisfies Record<string, (desk: Desk) => unknown>;

export type Shortcut = keyof typeof ACTIONS;

export function shortcutOf({ key, shiftKey }: KeyboardEvent): Shortcut | undefined {
  const name = key === "=" ? "+" : key.length === 1 ? key.toLowerCase() : shiftKey ? `Shift+${key}` : key;
  return Object.hasOwn(ACTIONS, name) ? (name as Shortcut) : undefined;
}

export const SHORTCUT_HELP = [
  ["Space", "play or pause"],
  ["← →", "one tick; with Shift, one second"],
  ["↑ ↓", "faster, slower"],
  ["Home End", "first tick, last tick"],
  ["[ ]", "previous marker, next marker"],
  ["L", "loop over the marked range"],
  ["I O", "start, end the range here"],
  ["+ −", "zoom"],
  ["0 F", "whole world, follow"],
  ["Esc", "select nothing"],
  ["M", "mute"],
] as const;
