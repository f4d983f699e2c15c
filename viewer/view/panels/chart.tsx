import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import Plot from "uplot";
import type { Series } from "../../jobs/series.ts";
import { valueText } from "../../ui/format.ts";
import { useAbortable } from "../../ui/hooks.ts";
import type { Desk } from "../desk.ts";

const HEIGHT = 120;
const FONT = "11px system-ui, sans-serif";
const GAP = 8;
const AXIS = { stroke: "#8b9bb0", font: FONT, gap: 3, grid: { stroke: "#1d2835", width: 1 }, ticks: { show: false } };

const ruler = Object.assign(document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D, {
  font: FONT,
});
const widthOf = (label: string): number => Math.ceil(ruler.measureText(label).width);

function labelOf(value: number): string {
  const size = Math.abs(value);
  const notation = size >= 1e15 || (size > 0 && size < 1e-5) ? "scientific" : "standard";
  return value.toLocaleString("en-US", { maximumSignificantDigits: 12, notation });
}

const values = (_: Plot, splits: number[]): string[] => splits.map(labelOf);

/** Each axis has room for its longest label. */
function axesFor(lastTick: number): Pick<Plot.Options, "axes" | "padding"> {
  const tickWidth = widthOf(labelOf(lastTick));
  const size = (_: Plot, labels: string[] | null): number =>
    GAP + Math.max(tickWidth / 2, ...(labels ?? []).map(widthOf));
  const incrs = Array.from({ length: 27 }, (_, at) => [1, 2, 5][at % 3] * 10 ** Math.floor(at / 3));
  return {
    axes: [
      { ...AXIS, values, incrs, size: 20, space: tickWidth + 2 * GAP },
      { ...AXIS, values, size },
    ],
    padding: [GAP, tickWidth / 2 + GAP, 0, 0],
  };
}

/** One line of a series, with the playhead over it. A click goes to that tick. */
export function Chart({ desk, series, line }: { desk: Desk; series: Series | undefined; line: number }): VNode {
  const { viewer, act } = desk;
  const holder = useRef<HTMLDivElement>(null);
  const chart = useRef<Plot | undefined>(undefined);

  const drawPlayhead = (plot: Plot): void => {
    const { top, left, width, height } = plot.bbox;
    const x = plot.valToPos(viewer.tick, "x", true);
    plot.ctx.fillStyle = "#fff";
    if (x >= left && x <= left + width) plot.ctx.fillRect(x, top, 1, height);
  };

  useAbortable((signal) => {
    const element = holder.current as HTMLElement;
    const value = (_: Plot, number: number | null): string => (number === null ? "–" : valueText(number));
    const options: Plot.Options = {
      width: element.clientWidth,
      height: HEIGHT,
      scales: { x: { time: false } },
      hooks: { draw: [drawPlayhead] },
      series: [{ label: "tick" }, { label: "value", stroke: "#5eead4", width: 1.5, value }],
      cursor: { y: false },
      ...axesFor(viewer.side.recording.metadata.endTick),
    };
    const plot = (chart.current = new Plot(options, [[], []], element));
    const resize = (): unknown => element.clientWidth && plot.setSize({ width: element.clientWidth, height: HEIGHT });
    const sizes = new ResizeObserver(resize);
    sizes.observe(element);
    plot.over.onclick = ({ offsetX }) => plot.data[0].length > 0 && act(() => viewer.goTo(plot.posToVal(offsetX, "x")));
    signal.addEventListener("abort", () => (sizes.disconnect(), plot.destroy()));
  }, []);
  useLayoutEffect(() => chart.current?.setData(series ? [series[0], series[line]] : [[], []]), [series]);
  useLayoutEffect(() => void (chart.current?.data[0].length && chart.current.redraw(false)), [viewer.tick]);

  return <div ref={holder} />;
}
