import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { count } from "../ui/format.ts";
import type { Desk } from "./desk.ts";

/** More than these would be one smear. */
const MOST_PINS = 200;

const thinned = <Item,>(items: readonly Item[]): Item[] =>
  items.filter((_, at) => at % Math.ceil(items.length / MOST_PINS) === 0);

function Histogram({ lanes }: { lanes: readonly Uint32Array[] }): VNode {
  const sums = Array.from(lanes[0] ?? [], (_, at) => lanes.reduce((sum, lane) => sum + lane[at], 0));
  const most = Math.max(1, ...sums);
  const bars = sums.map((sum, at) => (sum > 0 ? `M${at} 1v${-Math.max(0.08, sum / most).toFixed(3)}h0.8V1z` : ""));
  return (
    <svg viewBox={`0 0 ${sums.length || 1} 1`} preserveAspectRatio="none" aria-hidden="true">
      <path d={bars.join("")} />
    </svg>
  );
}

/** `eventType` is the one to count, or empty for all. */
export function Timeline({ desk, eventType }: { desk: Desk; eventType: string }): VNode {
  const { viewer, findings, act } = desk;
  const [{ range }, { survey }, { divergence }] = [viewer, viewer.side, findings];
  const { metadata, keyframeTicks, markers, spans } = viewer.playback.recording;
  const { startTick, endTick } = metadata;
  const percent = (ticks: number): string => `${(100 * ticks) / Math.max(1, endTick - startTick)}%`;
  const stretch = (look: string, from: number, to: number): VNode => (
    <div class={look} style={{ left: percent(from - startTick), width: percent(to - from) }} />
  );
  const pin = (look: string, tick: number, name: string): VNode => (
    <button
      class={`pin ${look}`}
      style={{ left: percent(tick - startTick) }}
      title={`${name}, at tick ${count(tick)}`}
      tabIndex={look === "keyframe" ? -1 : 0}
      onClick={() => act(() => viewer.goTo(tick))}
    />
  );
  const still = useMemo(
    () => (
      <>
        <Histogram
          lanes={Object.entries(survey?.events ?? {}).flatMap(([name, lane]) =>
            eventType && name !== eventType ? [] : [lane],
          )}
        />
        {thinned(spans.slice(1).map(({ from }, at) => stretch("gap", spans[at].to, from)))}
        {survey && stretch("checked", startTick, survey.checkedTo)}
        {thinned(keyframeTicks).map((tick) => pin("keyframe", tick, "Keyframe"))}
        {thinned(markers).map(({ tick, name }) => pin("marker", tick, name))}
        {divergence && stretch("astray", divergence.tick, Math.max(endTick, divergence.tick))}
        {divergence && pin("divergence", divergence.tick, "First divergence")}
      </>
    ),
    [survey, divergence, eventType],
  );
  return (
    <div class="timeline">
      {still}
      {(range.from > startTick || range.to < endTick) && stretch("clip", range.from, range.to)}
      {stretch("playhead", viewer.tick, viewer.tick)}
      <input
        type="range"
        aria-label="Timeline"
        min={startTick}
        max={endTick}
        value={viewer.tick}
        onInput={({ currentTarget }) => act(() => viewer.goTo(currentTarget.valueAsNumber))}
      />
    </div>
  );
}
