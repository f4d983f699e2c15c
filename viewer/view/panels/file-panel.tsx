import type { VNode } from "preact";
import { count, membersText } from "../../ui/format.ts";
import { Facts, type Fact } from "../../ui/parts.tsx";
import type { Desk } from "../desk.ts";
import { SHORTCUT_HELP } from "../shortcuts.ts";

const MOST_MARKERS = 200;

export function FilePanel({ desk: { viewer, findings, act } }: { desk: Desk }): VNode {
  const { metadata, markers } = viewer.playback.recording;
  const [{ value: verdict, failure }] = findings.verdicts;
  const facts: Fact[] = [
    ["Simulation", `${metadata.simulation}, rules ${metadata.rulesVersion}`],
    ["Seed", String(metadata.seed)],
    ["Players", metadata.players],
    ["Settings", membersText(metadata.settings)],
    ["Ticks", `${count(metadata.startTick)} to ${count(metadata.endTick)}`],
    ["Size", `${count(metadata.bytes)} bytes`],
    ["Made", `${metadata.createdAt}, on ${metadata.backend}`],
    ["Verdict", verdict ? `${verdict.status} ${verdict.reason ?? ""}` : (failure ?? "not yet known")],
    ["Result", membersText(verdict?.result ?? "not known")],
  ];
  return (
    <>
      {metadata.description && <p>{metadata.description}</p>}
      <Facts facts={facts} />
      {markers.length > 0 && (
        <section>
          <h2>Markers</h2>
          {markers.slice(0, MOST_MARKERS).map(({ tick, name }) => (
            <button class="field" onClick={() => act(() => viewer.goTo(tick))}>
              <span>{name}</span>
              <code>{count(tick)}</code>
            </button>
          ))}
        </section>
      )}
      <section>
        <h2>Keys</h2>
        <Facts facts={SHORTCUT_HELP} />
      </section>
    </>
  );
}
