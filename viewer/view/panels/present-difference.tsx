import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Session } from "retick";
import { diffShared } from "../../../src/diagnose/shared-columns.ts";
import { messageOf } from "../../../src/errors.ts";
import { count } from "../../ui/format.ts";
import type { Desk } from "../desk.ts";
import type { Viewer } from "../viewer.ts";
import { FieldTable, type Differences, type Heading } from "./field-table.tsx";

function compare(expected: Session, actual: Session): Differences | string {
  try {
    return diffShared(expected.state.copy(), actual.state.copy());
  } catch (error) {
    return messageOf(error);
  }
}

function whyNotCompared({ comparison, tick, source }: Viewer): string | undefined {
  const [, { file, build }] = comparison.sides;
  if (comparison.failure) return `${file.name} cannot be played to this tick on ${build}. ${comparison.failure}`;
  const doubted = comparison.doubtedAt(tick, source);
  if (doubted?.survey?.state !== "parted") return undefined;
  return (
    `Tick ${count(tick)} is not compared: ${doubted.file.name} does not replay on ${doubted.build}, so only its ` +
    `keyframes, taken as stored, say what it held. To compare every tick, give both builds with --sim and --against.`
  );
}

/** How the two sides differ at the tick on the screen. */
export function PresentDifference({ desk }: { desk: Desk }): VNode | null {
  const { session, other, isPlaying, tick, source, comparison } = desk.viewer;
  const isReady = other !== undefined && !isPlaying;
  const isReversed = comparison.against === "keyframes";
  const found = useMemo(
    () => (isReady ? (isReversed ? compare(other, session) : compare(session, other)) : undefined),
    [tick, source, isReady],
  );
  const note = typeof found === "string" ? found : whyNotCompared(desk.viewer);
  if (note) return <p class="faint">{note}</p>;
  if (typeof found !== "object") return null;
  const [own, others] = [source, comparison.sourceFor(source)].map((from, at): Heading => {
    const side = comparison.sides[at];
    return [side.file.name, side.originText(tick, from)];
  });
  const headings = isReversed ? ([others, own] as const) : ([own, others] as const);
  return <FieldTable desk={desk} title={`State at tick ${count(tick)}`} headings={headings} {...found} />;
}
