// A small simulation to vary, and ways to see what the page draws of it.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cwd } from "./viewer-page.ts";

export function sled(name, { jolt = "", more = "", members = "" } = {}) {
  const source = `
    import { defineSimulation, t } from "retick";
    export default defineSimulation({
      id: "sled",
      settings: { speed: t.f32.default(1) },
      input: { push: t.axis },
      components: { Position: { x: t.f32, y: t.f32 } },
      kinds: { sled: { capacity: 1, has: ["Position"] } },
      resources: { Bell: { rings: t.u32 } },
      actions: { ring: { apply: ({ Bell }) => void Bell.rings++ } },
      setup: ({ spawn }) => void spawn("sled"),
      systems: [function slide({ Position, inputs, settings, tick }) {
        Position.x[0] += settings.speed;
        Position.y[0] += inputs[0].push;
        ${jolt}
      }],
      ${members}
    });
    ${more}`;
  writeFileSync(join(cwd, name), source);
  return ["--sim", name];
}

/** How many pixels of the canvas over the scene have just this colour. */
export function pixelsOf(page, rgb) {
  return page.locator(".stage canvas:last-child").evaluate((canvas, rgb) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter(
      (_, at) => at % 4 === 0 && rgb.every((value, channel) => Math.abs(data[at + channel] - value) < 3),
    ).length;
  }, rgb);
}

export const shows = (page, rgb) => expect.poll(() => pixelsOf(page, rgb), { timeout: 100_000 }).toBeGreaterThan(10);
export const [FIRST_KIND, OTHER_RUN] = [
  [0x5e, 0xea, 0xd4],
  [0xff, 0x5f, 0xd2],
];
