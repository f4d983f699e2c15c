// What is drawn in white takes its colour when it is shown.

import { toCss } from "../../stage/dots.ts";
import { disc, haze, limb, line, scatter, shell, TAU, type Brush, type Picture } from "./brush.ts";

export function marine(brush: Brush, rgb: number): void {
  limb(brush, "M0.3 0.2H1.75", 0.2, 0x94a3b8);
  limb(brush, "M0.4 0.2H1.15", 0.34, 0x475569);
  limb(brush, "M0-0.7L0.7-0.45 1.1 0.08M0 0.72L0.6 0.4", 0.28, 0xcbd5e1);
  limb(brush, "M-0.62-0.3v0.6", 0.5, 0x475569);
  shell(brush, -0.08, 0, 0.52, 0.85, 0xb8c4d4);
  for (const y of [-0.72, 0.72]) shell(brush, -0.05, y, 0.4, 0.32, rgb);
  shell(brush, 0.05, 0, 0.48, 0.46, 0xf1f5f9);
  limb(brush, "M0.27-0.24q0.2 0.24 0 0.48", 0.14, rgb);
}

export function badge(brush: Brush, rgb: number, icon: string): void {
  const corners = Array.from(
    { length: 6 },
    (_, at) => `${Math.sin((at * TAU) / 6) * 1.75} ${Math.cos((at * TAU) / 6) * 1.75}`,
  );
  plaque(brush, `M${corners.join("L")}z`, rgb, icon);
}

export function crate(brush: Brush, rgb: number, icon: string): void {
  plaque(brush, "M-1.6-1.35h3.2v2.7h-3.2z", rgb, icon);
}

function plaque(brush: Brush, outline: string, rgb: number, icon: string): void {
  brush.fillStyle = "#0d141c";
  brush.fill(new Path2D(outline));
  line(brush, outline, 0.18, toCss(rgb));
  brush.transform(0.09, 0, 0, 0.09, -1.08, -1.08);
  line(brush, icon, 2.4, toCss(rgb));
}

export function splat(brush: Brush, seed: number): void {
  for (let drop = 0; drop < 34; drop++) {
    const [angle, far] = [scatter(seed + drop) * TAU, scatter(seed + drop + 0.5) ** 1.6];
    disc(brush, Math.cos(angle) * far * 1.8, Math.sin(angle) * far * 1.8, 0.05 + (1 - far) ** 3 * 0.6, "#fff");
  }
}

export const glow: Picture = (brush) =>
  haze(brush, [
    [0, 1],
    [0.2, 0.6],
    [0.5, 0.18],
    [1, 0],
  ]);
export const smudge: Picture = (brush) =>
  haze(brush, [
    [0, 1],
    [0.5, 0.8],
    [1, 0],
  ]);
export const wave: Picture = (brush) =>
  haze(brush, [
    [0.5, 0],
    [0.88, 0.25],
    [0.96, 1],
    [1, 0],
  ]);

export const trail: Picture = (brush) => {
  const fade = brush.createLinearGradient(-1.9, 0, 1.9, 0);
  fade.addColorStop(0, "#fff0");
  fade.addColorStop(1, "#fff");
  brush.fillStyle = fade;
  brush.fill(new Path2D("M-1.9 0L1.6-0.6Q2.1 0 1.6 0.6z"));
};
