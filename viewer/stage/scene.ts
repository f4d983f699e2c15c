import type { Container } from "pixi.js";
import type { TickResult } from "retick";
import type { Camera } from "./camera.ts";

export interface Frame {
  readonly camera: Camera;
  /** Lies over the scene's `root`, and takes the world's units. */
  readonly overlay: CanvasRenderingContext2D;
}

/** Draws one session, which it only reads. */
export interface Scene {
  readonly root?: Container;
  /** `fraction` is how far to go from the last state towards the present one. */
  prepare?(fraction: number): void;
  /** Points the camera at the action, with the zoom that the user chose, if any. */
  follow(camera: Camera, zoom?: number): void;
  /** Shows the whole world. */
  fit(camera: Camera): void;
  onTick?(result: TickResult): void;
  draw(frame: Frame): void;
}
