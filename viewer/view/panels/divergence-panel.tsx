import type { VNode } from "preact";
import type { ReplayDivergence } from "../../../src/replay/verify/diverged.ts";
import { count } from "../../ui/format.ts";
import type { Desk } from "../desk.ts";
import { standingOf } from "../standing.ts";
import type { Viewer } from "../viewer.ts";
import { FieldTable, type Heading } from "./field-table.tsx";
import { PresentDifference } from "./present-difference.tsx";

/** What is wrong with each file of a pair, by itself. */
function Faults({ desk }: { desk: Desk }): VNode {
  const faults = desk.viewer.sides.map(({ file, build }, side) => {
    const { look, text, reason } = standingOf(desk, side);
    const what = text.startsWith("Diverges") ? `${text.toLowerCase()} on ${build}` : `is ${text.toLowerCase()}`;
    return look === "bad" && <p class="bad">{`${file.name} ${what}. ${text.startsWith("Diverges") ? "" : reason}`}</p>;
  });
  return <>{faults}</>;
}

function Agreement({ desk }: { desk: Desk }): VNode {
  const { value: diff, failure } = desk.findings.diff;
  const looks = desk.viewer.sides.map((_, side) => standingOf(desk, side).look);
  if (failure) return <p class="bad">They cannot be compared. {failure}</p>;
  if (!diff || looks.includes("busy")) return <p class="verdict">Comparing…</p>;
  const ticks = count(diff.compared);
  if (looks.includes("bad")) return <p>The {ticks} ticks that could be compared show no difference.</p>;
  return <p class="verdict">They agree in all {ticks} ticks compared.</p>;
}

/** Where the fields of a divergence were read. */
function headingsOf({ comparison }: Viewer, { channel, checkpoints }: ReplayDivergence): [Heading, Heading] {
  const { against, sides } = comparison;
  const isInFiles =
    against !== "inputs" && (checkpoints !== undefined || ["input", "action", "result"].includes(channel));
  const [expected, actual] = sides.map(({ file, build }, side): Heading => {
    const isStored = against === "keyframes" ? side === 0 : isInFiles;
    return [file.name, isStored ? "stored in the file" : `replayed on ${build}`];
  });
  return [expected, actual];
}

/** The fields that `retick diff` prints. With none to compare, the checkpoints' hashes stand in. */
function Evidence({ desk, divergence }: { desk: Desk; divergence: ReplayDivergence }): VNode | null {
  const { tick, channel, system, fields, fieldsTick = tick, checkpoints, stoppedBy } = divergence;
  const headings = headingsOf(desk.viewer, divergence);
  if (fields.length > 0) {
    const part = ["command", "rng"].includes(channel) && checkpoints ? "state" : channel;
    const what = system ? `After ${system},` : part[0].toUpperCase() + part.slice(1);
    return (
      <FieldTable desk={desk} title={`${what} at tick ${count(fieldsTick)}`} headings={headings} {...divergence} />
    );
  }
  if (!checkpoints) return null;
  const { expected, actual } = checkpoints;
  const hashes = (["stateHash", "commandHash"] as const)
    .map((path) => ({ path, expected: expected[path], actual: actual[path], ulps: null }))
    .filter((hash) => hash.expected !== hash.actual);
  return (
    <>
      <FieldTable desk={desk} title={`Checkpoint at tick ${count(tick)}`} headings={headings} fields={hashes} />
      {divergence.fieldsTick === undefined && (
        <p class="faint">
          No field is named, as no later keyframe could be compared. {stoppedBy ?? "Record with --keyframes N."}
        </p>
      )}
    </>
  );
}

function Parting({ desk, divergence }: { desk: Desk; divergence: ReplayDivergence }): VNode {
  const { viewer, findings, act } = desk;
  const { against, sides } = viewer.comparison;
  const diff = findings.diff.value;
  const { tick, lastGoodTick, channel, system, fieldsTick = tick } = divergence;
  const jump = (label: string, to: number | null | undefined): VNode | null =>
    to === null || to === undefined ? null : (
      <button onClick={() => act(() => viewer.step(to - viewer.tick))}>
        {label}: {count(to)}
      </button>
    );
  const ringed = { keyframes: "the file's keyframe", inputs: sides[1].build }[against as string] ?? sides[1].file.name;
  return (
    <>
      <p class="verdict other">First divergence at tick {count(tick)}</p>
      <p>
        In <b>{channel}</b>
        {system && (
          <>
            , first in the system <b>{system}</b>
          </>
        )}
        . {diff ? diff.cause : findings.verdicts[0].value?.reason}
      </p>
      <div class="row">
        {jump("Last good", lastGoodTick)}
        {jump("Divergence", tick)}
        {fieldsTick !== tick && jump("Overlay the keyframe", fieldsTick)}
        {diff?.effect?.tick !== tick && jump("First effect", diff?.effect?.tick)}
      </div>
      <Evidence desk={desk} divergence={divergence} />
      {viewer.other && (
        <p class="faint">Rings show where {ringed} has an entity that differs in place, and crosses what it lacks.</p>
      )}
    </>
  );
}

export function DivergencePanel({ desk }: { desk: Desk }): VNode {
  const { viewer, findings } = desk;
  const { divergence, diff } = findings;
  const isWholeState = divergence && !divergence.system && (divergence.channel === "state" || divergence.checkpoints);
  const isShown =
    isWholeState && divergence.fields.length > 0 && viewer.tick === (divergence.fieldsTick ?? divergence.tick);
  return (
    <>
      {viewer.comparison.against !== "keyframes" && <Faults desk={desk} />}
      {divergence ? <Parting desk={desk} divergence={divergence} /> : <Agreement desk={desk} />}
      {divergence && !isShown && <PresentDifference desk={desk} />}
      {diff.value?.notes?.map((note) => (
        <p class="faint">{note}</p>
      ))}
    </>
  );
}
