import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { clockTime, count } from "../ui/format.ts";
import { ClipTools } from "./clip-tools.tsx";
import type { Desk } from "./desk.ts";
import { KeyButton } from "./key-button.tsx";
import { Timeline } from "./timeline.tsx";
import { SPEEDS } from "./viewer.ts";

/** While it has the focus, the tick does not overwrite it: that would drop the selection that typing replaces. */
function TickField({ desk: { viewer, act } }: { desk: Desk }): VNode {
  const [draft, setDraft] = useState<string>();
  const go = (text: string): void => {
    setDraft(text);
    if (text !== "") viewer.goTo(Number(text));
  };
  return (
    <input
      type="number"
      aria-label="Tick"
      value={draft ?? viewer.tick}
      onFocus={({ currentTarget }) => act(() => (viewer.setPlaying(false), setDraft(currentTarget.value)))}
      onInput={({ currentTarget }) => act(() => go(currentTarget.value))}
      onKeyDown={({ key, currentTarget }) => key === "Enter" && currentTarget.blur()}
      onBlur={() => setDraft(undefined)}
    />
  );
}

export function Transport({ desk }: { desk: Desk }): VNode {
  const { viewer, act } = desk;
  const { playback, isPlaying, session } = viewer;
  const { endTick, tickRate } = playback.recording.metadata;
  const [eventType, setEventType] = useState("");
  return (
    <footer class="transport">
      <Timeline desk={desk} eventType={eventType} />
      <div class="row">
        <div class="group">
          <KeyButton desk={desk} does="Home" icon="start" label="First tick" />
          <KeyButton desk={desk} does="ArrowLeft" icon="back" label="Step back" />
          <KeyButton desk={desk} does=" " icon={isPlaying ? "pause" : "play"} label={isPlaying ? "Pause" : "Play"} />
          <KeyButton desk={desk} does="ArrowRight" icon="forward" label="Step forward" />
          <KeyButton desk={desk} does="End" icon="end" label="Last tick" />
          <KeyButton desk={desk} does="l" icon="loop" label="Loop" isOn={viewer.loops} />
        </div>
        <div class="row position">
          <TickField desk={desk} />
          <span class="faint">
            / {count(endTick)} · {clockTime(viewer.tick / tickRate)}
          </span>
        </div>
        <div class="group" role="group" aria-label="Speed">
          {SPEEDS.map((speed) => (
            <button
              key={speed}
              aria-pressed={speed === playback.speed}
              onClick={() => act(() => (playback.speed = speed))}
            >
              {speed === Infinity ? "Max" : `${speed}×`}
            </button>
          ))}
        </div>
        <select
          aria-label="Events on the timeline"
          value={eventType}
          onChange={({ currentTarget }) => setEventType(currentTarget.value)}
        >
          <option value="">All events</option>
          {Object.keys(session.world.events).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <ClipTools desk={desk} />
      </div>
    </footer>
  );
}
