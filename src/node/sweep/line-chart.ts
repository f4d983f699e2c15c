// Panels of lines with a band around each, as SVG.

import { xml } from "../batch/reports/formats.ts";

export interface Point {
  readonly x: number;
  readonly mean: number;
  readonly sd: number;
}

export interface Chart {
  readonly title: string;
  readonly xLabel: string;
  /** If given, x is an index into these, and the points stand apart. */
  readonly categories?: readonly string[];
  readonly legend: readonly string[];
  /** Each has one line for each entry of the legend. */
  readonly panels: readonly { readonly title: string; readonly lines: readonly (readonly Point[])[] }[];
}

/** Okabe and Ito's, which most colour-blind people tell apart. */
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"];
const PANEL = { width: 440, height: 280, left: 68, right: 24, top: 30, bottom: 46 };
const [TITLE_HEIGHT, LEGEND_ROW, CHARACTER] = [34, 18, 7];
const MOST_DOTS = 30;

const colourOf = (line: number, lines: number): string =>
  lines <= COLOURS.length ? COLOURS[line] : `hsl(${Math.round(270 - (270 * line) / (lines - 1))}, 75%, 42%)`;

const text = (x: number, y: number, words: string, attributes = ""): string =>
  `<text x="${x}" y="${y}"${attributes && ` ${attributes}`}>${xml(words)}</text>`;

interface Scale {
  place(value: number): number;
  /** Round values within it. */
  readonly marks: readonly number[];
}

function scaleOf(values: readonly number[], from: number, to: number, margin: number): Scale {
  const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b), values[0] ?? 0));
  const padding = most - least > Math.abs(most) * 1e-9 ? (most - least) * margin : Math.abs(most) / 10 || 1;
  const [low, high] = [least - padding, most + padding];
  const unit = 10 ** Math.floor(Math.log10((high - low) / 6));
  const step = unit * ([1, 2, 5].find((times) => (high - low) / (unit * times) <= 6) ?? 10);
  const first = Math.ceil(low / step);
  const marks = Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
  return { place: (value) => Math.round((from + ((value - low) / (high - low)) * (to - from)) * 10) / 10, marks };
}

function markText(value: number): string {
  const round = Number(value.toPrecision(12));
  return Math.abs(round) >= 1e7 ? round.toExponential() : String(round);
}

function drawLine(points: readonly Point[], x: Scale, y: Scale, colour: string, isJoined: boolean): string[] {
  const trace = (sds: number): string[] => points.map((at) => `${x.place(at.x)},${y.place(at.mean + sds * at.sd)}`);
  const dots = points.map((at) => `<circle cx="${x.place(at.x)}" cy="${y.place(at.mean)}" r="3" fill="${colour}"/>`);
  if (!isJoined || points.length === 1) {
    const lower = trace(-1);
    return [...trace(1).map((top, index) => `<path d="M${top}L${lower[index]}" stroke="${colour}"/>`), ...dots];
  }
  return [
    `<polygon points="${[...trace(1), ...trace(-1).reverse()].join(" ")}" fill="${colour}" fill-opacity="0.15"/>`,
    `<polyline points="${trace(0).join(" ")}" fill="none" stroke="${colour}" stroke-width="1.8"/>`,
    ...(points.length <= MOST_DOTS ? dots : []),
  ];
}

function drawPanel({ xLabel, categories }: Chart, { title, lines }: Chart["panels"][number]): string[] {
  const [left, right, top, bottom] = [PANEL.left, PANEL.width - PANEL.right, PANEL.top, PANEL.height - PANEL.bottom];
  const points = lines.flat();
  const x = scaleOf(categories ? [-0.5, categories.length - 0.5] : points.map((at) => at.x), left, right, 0);
  const heights = points.flatMap(({ mean, sd }) => [mean - sd, mean + sd]);
  const y = scaleOf(heights, bottom, top, 0.05);
  const xMarks =
    categories?.map((name, index) => [index, name] as const) ?? x.marks.map((at) => [at, markText(at)] as const);
  // Side by side, so that the bars of one category do not hide each other.
  const shifted = (line: readonly Point[], index: number): readonly Point[] =>
    categories ? line.map((at) => ({ ...at, x: at.x + ((index + 0.5) / lines.length - 0.5) * 0.6 })) : line;
  return [
    text(left, top - 9, title, 'font-weight="bold"'),
    ...y.marks.map((at) => `<path d="M${left},${y.place(at)}H${right}" stroke="#e4e7eb"/>`),
    ...y.marks.map((at) => text(left - 6, y.place(at) + 4, markText(at), 'text-anchor="end"')),
    ...xMarks.map(([at, name]) => text(x.place(at), bottom + 16, name, 'text-anchor="middle"')),
    text((left + right) / 2, bottom + 34, xLabel, 'text-anchor="middle"'),
    `<path d="M${left},${top}V${bottom}H${right}" fill="none" stroke="#7b8794"/>`,
    ...lines.flatMap((line, index) => drawLine(shifted(line, index), x, y, colourOf(index, lines.length), !categories)),
  ];
}

export function drawChart(chart: Chart): string {
  const { title, legend, panels } = chart;
  const across = Math.max(1, Math.min(2, panels.length));
  const width = Math.max(across * PANEL.width, PANEL.left + title.length * (CHARACTER + 1));
  const entryWidth = Math.max(...legend.map(({ length }) => length)) * CHARACTER + 36;
  const inRow = Math.max(1, Math.floor((width - PANEL.left) / entryWidth));
  const entries = legend.length > 1 ? legend : [];
  const panelsTop = TITLE_HEIGHT + Math.ceil(entries.length / inRow) * LEGEND_ROW;
  const height = panelsTop + Math.ceil(panels.length / across) * PANEL.height;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" font-family="sans-serif" font-size="12" fill="#1f2933">`,
    `<rect width="100%" height="100%" fill="#fff"/>`,
    text(PANEL.left, 22, title, 'font-size="14"'),
    ...entries.flatMap((name, index) => {
      const [x, y] = [PANEL.left + (index % inRow) * entryWidth, TITLE_HEIGHT + Math.floor(index / inRow) * LEGEND_ROW];
      const swatch = `<rect x="${x}" y="${y + 6}" width="14" height="4" fill="${colourOf(index, entries.length)}"/>`;
      return [swatch, text(x + 19, y + 12, name)];
    }),
    ...panels.flatMap((panel, index) => [
      `<g transform="translate(${(index % across) * PANEL.width},${panelsTop + Math.floor(index / across) * PANEL.height})">`,
      ...drawPanel(chart, panel),
      "</g>",
    ]),
    "</svg>\n",
  ].join("\n");
}
