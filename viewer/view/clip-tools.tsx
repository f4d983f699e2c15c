import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../src/errors.ts";
import type { Cut } from "../jobs/jobs.ts";
import { runJob } from "../jobs/run-job.ts";
import { download } from "../ui/download.ts";
import { count } from "../ui/format.ts";
import { useAbortable } from "../ui/hooks.ts";
import { useShell } from "../ui/shell.ts";
import type { Desk } from "./desk.ts";
import { setRange } from "./shortcuts.ts";
import type { Viewer } from "./viewer.ts";

/** A clip begins in the state that the viewer shows for its first tick. */
function cutOf({ range: { from, to }, side, source }: Viewer): Cut {
  return { from, to, fromSeed: source === "replayed" && from > side.checkedTo };
}

function whyRefused({ side }: Viewer, { from, to }: Cut, error: unknown): string {
  const refused = `Ticks ${count(from)} to ${count(to)} cannot be made into a clip`;
  if (side.survey?.state !== "parted" || to <= side.checkedTo) return `${refused}. ${messageOf(error)}`;
  const last = count(side.checkedTo);
  return (
    `${refused}: a clip is made by replaying, and ${side.build} does not repeat what was recorded after tick ${last}. ` +
    `End the clip by tick ${last}, or open the file with the build that made it.`
  );
}

export function ClipTools({ desk }: { desk: Desk }): VNode {
  const { viewer, act } = desk;
  const { range } = viewer;
  const { program, tell } = useShell();
  const [cut, setCut] = useState<Cut>();
  useAbortable(
    (signal) => {
      if (!cut) return;
      const [{ name, bytes }] = viewer.files;
      const clipName = `${name.replace(/\.rtk$/i, "")}-${cut.from}-${cut.to}.rtk`;
      void runJob("clip", program.site, [bytes], { signal, argument: cut })
        .then(
          (clip) => download({ name: clipName, bytes: clip }),
          (error: unknown) => tell(whyRefused(viewer, cut, error)),
        )
        .finally(() => setCut(undefined));
    },
    [cut],
  );
  return (
    <div class="group">
      <button title="Start the clip and the loop here" onClick={() => act(() => setRange(desk, "from"))}>
        From {count(range.from)}
      </button>
      <button title="End the clip and the loop here" onClick={() => act(() => setRange(desk, "to"))}>
        to {count(range.to)}
      </button>
      <button disabled={cut !== undefined} onClick={() => setCut(cutOf(viewer))}>
        {cut ? "Cutting…" : "Export clip"}
      </button>
    </div>
  );
}
