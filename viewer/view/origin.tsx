import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { messageOf } from "../../src/errors.ts";
import { count } from "../ui/format.ts";
import type { Desk } from "./desk.ts";
import { SOURCES } from "./side.ts";
import type { Viewer } from "./viewer.ts";

const HELP = {
  replayed: "Run this build from the recording's start",
  stored: "Take the file's last keyframe, and run this build from there",
};

function caveatOf({ side, tick, source }: Viewer): string | undefined {
  const state = side.survey?.state ?? "running";
  if (state === "agreed" || (tick <= side.checkedTo && side.isRecordedAt(tick, source))) return undefined;
  if (state === "running") return "Not yet checked.";
  if (side.isStoredAt(tick, source)) return "No replay has confirmed it.";
  return `It may not be what was recorded: the replay parts from the file after tick ${count(side.checkedTo)}.`;
}

/** Which state is on the screen, and where it comes from. */
export function Origin({ desk: { viewer, act } }: { desk: Desk }): VNode {
  const { session, side, tick, source, target, failure } = viewer;
  const isSettled = target === undefined && !failure;
  const hash = useMemo(() => {
    try {
      return isSettled ? session.stateHash : "…";
    } catch (error) {
      return messageOf(error);
    }
  }, [tick, source, isSettled]);
  const caveat = caveatOf(viewer);
  return (
    <footer class="origin">
      <p class="row spread">
        State hash{" "}
        <output aria-live="off" aria-label="State hash">
          {hash}
        </output>
      </p>
      <div class="row">
        <div class="group" role="group" aria-label="Source of the state">
          {SOURCES.map((choice) => (
            <button
              key={choice}
              title={HELP[choice]}
              aria-pressed={choice === source}
              onClick={() => act(() => (viewer.source = choice))}
            >
              {choice}
            </button>
          ))}
        </div>
        <p role="note" aria-label="Origin of the state">
          {isSettled && `Tick ${count(tick)} is ${side.originText(tick, source)}. `}
          {isSettled && caveat && <span class="doubt">{caveat}</span>}
        </p>
      </div>
    </footer>
  );
}
