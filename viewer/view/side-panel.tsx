import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { measuresOf } from "../../src/sim/measures.ts";
import { resultFieldsOf, type Plotted } from "../jobs/series.ts";
import type { Desk } from "./desk.ts";
import { Origin } from "./origin.tsx";
import { CostPanel } from "./panels/cost-panel.tsx";
import { DivergencePanel } from "./panels/divergence-panel.tsx";
import { EventsPanel } from "./panels/events-panel.tsx";
import { FilePanel } from "./panels/file-panel.tsx";
import { FieldPlot, MeasurePlots } from "./panels/plots.tsx";
import { StatePanel } from "./panels/state-panel.tsx";

const PANELS = { Diff: DivergencePanel, State: StatePanel, Events: EventsPanel, Cost: CostPanel, File: FilePanel };
const TABS = ["Diff", "State", "Events", "Measures", "Cost", "File"] as const;

export type Tab = (typeof TABS)[number];

export function SidePanel({ desk, tab, onTab }: { desk: Desk; tab: Tab; onTab: (tab: Tab) => void }): VNode {
  const { viewer, findings } = desk;
  const [plotted, setPlotted] = useState<Plotted>();
  // They take a whole replay, so they wait to be asked for, and then stay.
  const wantsMeasures = useRef(false);
  wantsMeasures.current ||= tab === "Measures";
  const resultFields = useMemo(() => resultFieldsOf(viewer.session), []);
  const lacks: Partial<Record<Tab, boolean>> = {
    Diff: viewer.comparison.against === "keyframes" && !findings.divergence,
    Measures: measuresOf(viewer.session.simulation.definition).length + resultFields.length === 0,
  };
  const Panel = tab === "Measures" ? undefined : PANELS[tab];
  return (
    <aside class="side">
      <nav role="tablist">
        {TABS.filter((name) => !lacks[name]).map((name) => (
          <button key={name} role="tab" aria-selected={name === tab} onClick={() => onTab(name)}>
            {name}
          </button>
        ))}
      </nav>
      {plotted && <FieldPlot desk={desk} plotted={plotted} onClose={() => setPlotted(undefined)} />}
      {Panel && (
        <div class="panel" role="tabpanel" key={tab}>
          <Panel desk={desk} onPlot={setPlotted} />
        </div>
      )}
      {wantsMeasures.current && (
        <div class="panel" role="tabpanel" key="measures" hidden={tab !== "Measures"}>
          <MeasurePlots desk={desk} resultFields={resultFields} />
        </div>
      )}
      <Origin desk={desk} />
    </aside>
  );
}
