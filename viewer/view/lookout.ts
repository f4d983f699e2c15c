import type { Scene } from "../stage/scene.ts";
import type { Stage } from "../stage/stage.ts";
import { drawOther, drawSelection, placeOfSelection } from "./marks.ts";
import type { Viewer } from "./viewer.ts";

/** Draws a viewer's state, with the camera where the user wants it. */
export class Lookout {
  /** `follow` keeps to the selected entity, or else to the action. */
  mode: "follow" | "fit" | "free" = "follow";
  isStale = true;
  readonly #stage: Stage;
  readonly #scene: Scene;
  readonly #viewer: Viewer;
  #hasOwnZoom = false;

  constructor(stage: Stage, scene: Scene, viewer: Viewer) {
    this.#stage = stage;
    this.#scene = scene;
    this.#viewer = viewer;
  }

  setMode(mode: "follow" | "fit"): void {
    [this.mode, this.#hasOwnZoom] = [mode, false];
  }

  zoomBy(factor: number): void {
    const { camera } = this.#stage;
    camera.zoomAt({ x: camera.width / 2, y: camera.height / 2 }, factor);
    this.keepZoom();
  }

  keepZoom(): void {
    this.#hasOwnZoom = true;
    if (this.mode === "fit") this.mode = "free";
  }

  draw(): void {
    const [stage, scene, { camera }] = [this.#stage, this.#scene, this.#stage];
    const { session, other, selection, playback, isPlaying, target } = this.#viewer;
    if (stage.resize()) this.isStale = true;
    // The ticks that a seek passes are not worth the frames.
    if (!this.isStale || target !== undefined) return;
    this.isStale = false;
    scene.prepare?.(isPlaying && playback.speed <= 1 && !other ? playback.fraction : 1);
    const place = placeOfSelection(session, selection);
    if (this.mode === "fit") scene.fit(camera);
    if (this.mode === "follow") {
      scene.follow(camera, this.#hasOwnZoom ? camera.zoom : undefined);
      if (place) camera.centreOn(place);
    }
    const frame = stage.draw(scene);
    if (other) drawOther(frame, session, other);
    if (place) drawSelection(frame, place);
  }
}
