import { hashOf, writeAddress, type Address } from "../ui/address.ts";
import { SOURCES } from "./side.ts";
import type { Viewer } from "./viewer.ts";

/** Browsers refuse a page that rewrites its address more than about three times a second for long. */
const WRITE_EVERY_MS = 400;
const MOST_AT_ONCE = 20;

/** Goes where an address says, and stops there. Gives false if it names no tick. */
export function obeyAddress(viewer: Viewer, { tick = "", source: named }: Address): boolean {
  const source = SOURCES.find((known) => known === named) ?? viewer.usualSource;
  if (source !== viewer.source) viewer.source = source;
  if (!/^\d+$/.test(tick)) return false;
  viewer.step(Number(tick) - viewer.tick);
  return true;
}

/** Undefined for a file that no address opens. */
export function addressOf(viewer: Viewer): Address | undefined {
  const { address } = viewer.files[0];
  const hasMoved = viewer.hasSought || viewer.tick > viewer.side.recording.metadata.startTick;
  const source = viewer.source === viewer.usualSource ? undefined : viewer.source;
  return address && { ...address, tick: hasMoved ? String(viewer.wantedTick) : undefined, source };
}

/** Gives a function to call on each frame, which keeps the page's address at the playhead. */
export function followPlayhead(viewer: Viewer): (elapsedMs: number) => void {
  let allowance = MOST_AT_ONCE;
  let written = location.hash;
  return (elapsedMs) => {
    allowance = Math.min(MOST_AT_ONCE, allowance + elapsedMs / WRITE_EVERY_MS);
    const address = addressOf(viewer);
    // Playing leaves the allowance full, so that the tick at which it stops is written at once.
    if (!address || hashOf(address) === written || allowance < (viewer.isPlaying ? MOST_AT_ONCE : 1)) return;
    allowance--;
    written = hashOf(address);
    writeAddress(address);
  };
}
