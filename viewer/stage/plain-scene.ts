import type { Session } from "retick";
import { messageOf } from "../../src/errors.ts";
import type { SimulationModule } from "../program.ts";
import type { Area, Camera } from "./camera.ts";
import { drawDots, MOST_SHAPES, toCss } from "./dots.ts";
import { areaOf, forEachOf, forEachPlace, placedKinds, placeOf } from "./places.ts";
import type { Frame, Scene } from "./scene.ts";

const KIND_COLOURS = [0x5eead4, 0xfbbf24, 0x93c5fd, 0xfb7185, 0xa3e635, 0xc4b5fd, 0xfdba74];
const LEAST_SIDE = 10;
const LEAST_GRID_PIXELS = 70;
/** A kind with no more members than this, such as the players, stays large in any crowd. */
const FEW = 16;

function drawGrid({ camera, overlay }: Frame): void {
  const { left, top, width, height } = camera.visible;
  const least = LEAST_GRID_PIXELS / camera.zoom;
  const decade = 10 ** Math.floor(Math.log10(least));
  const step = decade * ([2, 5].find((factor) => decade * factor >= least) ?? 10);
  const pixel = 1 / camera.zoom;
  const rule = (from: number, length: number, draw: (at: number, label: string) => void): void => {
    for (let line = 0; line <= length / step; line++) {
      const at = (Math.ceil(from / step) + line) * step;
      draw(at, String(Number(at.toPrecision(10))));
    }
  };
  overlay.fillStyle = "#16202b";
  rule(left, width, (x) => overlay.fillRect(x, top, pixel, height));
  rule(top, height, (y) => overlay.fillRect(left, y, width, pixel));
  rule(left, width, (x, label) => write({ camera, overlay }, label, x + 4 * pixel, top + 14 * pixel, "#64748b"));
  rule(top, height, (y, label) => write({ camera, overlay }, label, left + 4 * pixel, y - 4 * pixel, "#64748b"));
}

/** Text of one size on the screen, at a place in the world. */
function write({ camera, overlay }: Frame, text: string, x: number, y: number, colour: string): void {
  overlay.save();
  overlay.transform(1 / camera.zoom, 0, 0, 1 / camera.zoom, x, y);
  Object.assign(overlay, { font: "12px system-ui, sans-serif", fillStyle: colour });
  overlay.fillText(text, 0, 0);
  overlay.restore();
}

/** Any simulation: its module's own drawing, or else a dot for each entity that has a position. */
export class PlainScene implements Scene {
  readonly #session: Session;
  readonly #module: SimulationModule;
  /** It only grows, so that the picture holds still. */
  #seen: Area | undefined;

  constructor(session: Session, module: SimulationModule) {
    this.#session = session;
    this.#module = module;
  }

  fit(camera: Camera): void {
    if (this.#module.area) return camera.fit(this.#module.area);
    this.#seen = areaOf(this.#session, this.#seen);
    const { left, top, width, height } = this.#seen ?? { left: 0, top: 0, width: 0, height: 0 };
    const [wide, high] = [width, height].map((side) => Math.max(side * 1.1, LEAST_SIDE));
    camera.fit({ left: left + (width - wide) / 2, top: top + (height - high) / 2, width: wide, height: high });
  }

  follow(camera: Camera, zoom?: number): void {
    this.fit(camera);
    if (zoom !== undefined) camera.zoom = zoom;
  }

  draw(frame: Frame): void {
    const notes = this.#module.draw ? this.#drawOwn(frame) : this.#drawPlaces(frame);
    const { camera } = frame;
    notes.forEach(([text, colour], line) => {
      const { x, y } = camera.toWorld({ x: 56, y: camera.height - 18 * (notes.length - line) });
      write(frame, text, x, y, toCss(colour));
    });
  }

  #drawOwn({ overlay }: Frame): [string, number][] {
    overlay.save();
    try {
      this.#module.draw?.(overlay, this.#session.world);
      return [];
    } catch (error) {
      return [[`The simulation's draw failed: ${messageOf(error)}`, 0xfb7185]];
    } finally {
      overlay.restore();
    }
  }

  #drawPlaces(frame: Frame): [string, number][] {
    const { camera, overlay } = frame;
    const session = this.#session;
    const colourOf = (lane: number): number => KIND_COLOURS[lane % KIND_COLOURS.length];
    drawGrid(frame);
    let shown = 0;
    forEachPlace(session, (_, { x, y }) => (shown += Number(camera.sees(x, y))));
    const kinds = placedKinds(session);
    const drawDiscs = (pixels: number, isDrawn: (count: number) => boolean): void => {
      const radius = pixels / camera.zoom;
      for (const placed of kinds.filter(({ kind }) => isDrawn(session.world.kinds[kind].count))) {
        overlay.fillStyle = toCss(colourOf(placed.lane));
        forEachOf(session.world, placed.kind, placed.component, (id) => {
          const { x, y } = placeOf(placed, id);
          if (!camera.sees(x, y, radius)) return;
          overlay.beginPath();
          overlay.arc(x, y, radius, 0, 2 * Math.PI);
          overlay.fill();
        });
      }
    };
    if (shown > MOST_SHAPES)
      drawDots(frame, (dot) => forEachPlace(session, (_, { x, y }, { lane }) => dot(x, y, colourOf(lane))));
    else drawDiscs(shown > 300 ? 2.5 : 5, (count) => count > FEW);
    drawDiscs(7, (count) => count <= FEW);
    if (kinds.length === 0)
      return [["No component has an x to draw. Export a `draw` function from the module.", 0x94a3b8]];
    return kinds.map(({ kind, lane }) => [`● ${kind} × ${session.world.kinds[kind].count}`, colourOf(lane)]);
  }
}
