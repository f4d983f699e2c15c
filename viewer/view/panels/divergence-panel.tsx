import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Session } from "retick";
import { diffShared } from "../../../src/diagnose/shared-columns.ts";
import { messageOf } from "../../../src/errors.ts";
import type { Divergence } from "../../../src/replay/verify/divergence.ts";
import { count, valueText } from "../../ui/format.ts";
import type { Desk } from "../desk.ts";
import type { Viewer } from "../viewer.ts";

type Differences = Pick<Divergence, "fields" | "fieldCount">;

const MOST_CHARACTERS = 60;

/** Selects the entity that a path names, if it names one. */
function selectPath(viewer: Viewer, path: string): void {
  const [, kind, slot] = /^(\w+)\[(\d+)\]\./.exec(path) ?? [];
  const { kinds, stamps } = viewer.session.world;
  if (Object.hasOwn(kinds, kind))
    viewer.selection = { kind, slot: Number(slot), stamp: stamps[kinds[kind].begin + Number(slot)] };
}

function FieldTable({
  desk,
  title,
  fields,
  fieldCount = fields.length,
}: Differences & { desk: Desk; title: string }): VNode {
  const { viewer, lookout, act } = desk;
  const isPair = viewer.files.length > 1;
  const look = (path: string): void => act(() => (selectPath(viewer, path), lookout.setMode("follow")));
  const cell = (value: unknown, hex: string | undefined, isOther: boolean): VNode => (
    <code class={isOther ? "other" : ""} title={hex}>
      {valueText(value).slice(0, MOST_CHARACTERS)}
    </code>
  );
  return (
    <section aria-label={title}>
      <h2>
        {title}: {count(fieldCount)} {fieldCount === 1 ? "field" : "fields"}
      </h2>
      {fields.map(({ path, expected, actual, expectedHex, actualHex, ulps }) => (
        <button class="field difference" key={path} onClick={() => look(path)}>
          <span>{path}</span>
          {cell(expected, expectedHex, !isPair)}
          {cell(actual, actualHex, isPair)}
          <small>{ulps !== null && `${ulps.toLocaleString("en-US", { notation: "compact" })} ULP`}</small>
        </button>
      ))}
      {fieldCount > fields.length && <p class="faint">and {count(fieldCount - fields.length)} more</p>}
    </section>
  );
}

function compare(expected: Session, actual: Session): Differences | string {
  try {
    return diffShared(expected.state.copy(), actual.state.copy());
  } catch (error) {
    return messageOf(error);
  }
}

function Present({ desk }: { desk: Desk }): VNode | null {
  const { session, other, isPlaying, tick, files } = desk.viewer;
  const isReady = other !== undefined && !isPlaying;
  const found = useMemo(
    () => (isReady ? (files.length > 1 ? compare(session, other) : compare(other, session)) : undefined),
    [tick, isReady],
  );
  if (typeof found === "string") return <p class="faint">{found}</p>;
  return found ? <FieldTable desk={desk} title={`State at tick ${count(tick)}`} {...found} /> : null;
}

export function DivergencePanel({ desk }: { desk: Desk }): VNode {
  const { viewer, findings, act } = desk;
  const { diff, diffFailure, verdict, divergence } = findings;
  const isPair = viewer.files.length > 1;
  const notes = diff?.notes?.map((note) => <p class="faint">{note}</p>);
  if (!divergence) {
    return (
      <>
        <p class={diffFailure ? "bad" : "verdict"}>
          {diffFailure ?? (diff ? `They agree in all ${count(diff.compared)} ticks compared.` : "Comparing…")}
        </p>
        {notes}
      </>
    );
  }
  const { tick, lastGoodTick, channel, system, fields, fieldsTick = tick } = divergence;
  const jump = (label: string, to: number | null | undefined): VNode | null =>
    to === null || to === undefined ? null : (
      <button onClick={() => act(() => viewer.step(to - viewer.tick))}>
        {label}: {count(to)}
      </button>
    );
  const [first, second] = isPair ? viewer.files.map(({ name }) => name) : ["recorded", "replayed"];
  const repeatsPresent =
    viewer.other !== undefined && viewer.tick === fieldsTick && ["state", "rng"].includes(channel) && !system;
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
        . {isPair ? diff?.cause : verdict?.reason}
      </p>
      {notes}
      <div class="row">
        {jump("Last good", lastGoodTick)}
        {jump("Divergence", tick)}
        {fieldsTick !== tick && jump("Overlay the keyframe", fieldsTick)}
        {diff?.effect?.tick !== tick && jump("First effect", diff?.effect?.tick)}
      </div>
      <p class="faint">
        Rings show where “{isPair ? second : first}” has an entity that differs in place, and crosses what it lacks.
      </p>
      <div class="field difference sides">
        <code class={isPair ? "" : "other"}>{first}</code>
        <code class={isPair ? "other" : ""}>{second}</code>
      </div>
      {fields.length > 0 && !repeatsPresent && (
        <FieldTable
          desk={desk}
          title={`${channel[0].toUpperCase()}${channel.slice(1)} at tick ${count(fieldsTick)}`}
          {...divergence}
        />
      )}
      <Present desk={desk} />
    </>
  );
}
