import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { messageOf } from "../../../src/errors.ts";
import { countWhile } from "../../../src/replay/format/recording.ts";
import { measuresOf } from "../../../src/sim/measures.ts";
import { runJob } from "../../jobs/run-job.ts";
import type { Plotted, Series } from "../../jobs/series.ts";
import { count, valueText } from "../../ui/format.ts";
import { useAbortable } from "../../ui/hooks.ts";
import { IconButton } from "../../ui/parts.tsx";
import { useShell } from "../../ui/shell.ts";
import type { Desk } from "../desk.ts";
import { Chart } from "./chart.tsx";

const REPLAYING = "Replaying…";

/** A field's values, or else those of the measures and of some of the result's fields. The note says how the job stands. */
function useSeries(
  { viewer: { files, source } }: Desk,
  wanted: Plotted | string[],
): [Series | undefined, note: string] {
  const { site } = useShell().program;
  const [series, setSeries] = useState<Series>();
  const [note, setNote] = useState(REPLAYING);
  useAbortable(
    (signal) => {
      setSeries(undefined);
      setNote(REPLAYING);
      const [bytes, options] = [[files[0].bytes], { signal, onProgress: setSeries }];
      const job = Array.isArray(wanted)
        ? runJob("measures", site, bytes, { ...options, argument: { source, resultFields: wanted } })
        : runJob("plot", site, bytes, { ...options, argument: { ...wanted, source } });
      job.then(
        ([ticks]) => setNote(`${count(ticks.length)} ticks`),
        (error: unknown) => setNote(messageOf(error)),
      );
    },
    [source, wanted],
  );
  return [series, note];
}

/** One field over the whole recording, or over its entity's life. */
export function FieldPlot({ desk, plotted, onClose }: { desk: Desk; plotted: Plotted; onClose: () => void }): VNode {
  const [series, note] = useSeries(desk, plotted);
  return (
    <figure class="plot pinned">
      <figcaption>
        <code>{plotted.path}</code>
        <span class="faint">{note}</span>
        <IconButton icon="close" label="Close the plot" onClick={onClose} />
      </figcaption>
      <Chart desk={desk} series={series} line={1} />
    </figure>
  );
}

/** The last sample up to a tick. */
function readingOf(series: Series | undefined, line: number, tick: number): string {
  const at = series ? countWhile(series[0], (sampled) => sampled <= tick) - 1 : -1;
  if (!series || at < 0) return "";
  const [sampled, value] = [series[0][at], series[line][at]];
  return `${value === null ? "not finite" : valueText(value)} at tick ${count(sampled)}`;
}

export function MeasurePlots({ desk, resultFields }: { desk: Desk; resultFields: string[] }): VNode {
  const { session, tick } = desk.viewer;
  const [series, note] = useSeries(desk, resultFields);
  const names = [...measuresOf(session.simulation.definition).map(({ name }) => name), ...resultFields];
  return (
    <>
      <p class="faint">{note}</p>
      {names.map((name, at) => (
        <figure class="plot" key={name} aria-label={name}>
          <figcaption>
            <code>{name}</code>
            <span class="faint">{readingOf(series, at + 1, tick)}</span>
          </figcaption>
          <Chart desk={desk} series={series} line={at + 1} />
        </figure>
      ))}
    </>
  );
}
