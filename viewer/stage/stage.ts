import { autoDetectRenderer, Container, type Renderer } from "pixi.js";
import { Camera } from "./camera.ts";
import type { Frame, Scene } from "./scene.ts";

const BACKGROUND = 0x070a0e;
const MOST_RESOLUTION = 2;

/** The one drawing surface, which each screen borrows: PixiJS below, and a 2D canvas over it. */
export class Stage {
  readonly element = document.createElement("div");
  readonly camera = new Camera();
  readonly #renderer: Renderer;
  readonly #overlay = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  /** Without WebGL, particles take the transform of the root twice, so the root has none. */
  readonly #root = new Container();
  readonly #world = this.#root.addChild(new Container());

  static async create(): Promise<Stage> {
    const resolution = Math.min(devicePixelRatio, MOST_RESOLUTION);
    return new Stage(await autoDetectRenderer({ preference: ["webgl", "canvas"], background: BACKGROUND, resolution }));
  }

  constructor(renderer: Renderer) {
    this.#renderer = renderer;
    this.element.className = "stage";
    this.element.append(renderer.canvas, this.#overlay.canvas);
  }

  /** Takes the size of its element, and says whether that has changed. */
  resize(): boolean {
    const { camera } = this;
    const [width, height] = [this.element.clientWidth || 1, this.element.clientHeight || 1];
    if (width === camera.width && height === camera.height) return false;
    Object.assign(camera, { width, height });
    this.#renderer.resize(width, height);
    const { resolution } = this.#renderer;
    Object.assign(this.#overlay.canvas, { width: width * resolution, height: height * resolution });
    return true;
  }

  /** Gives the frame, for drawing more over the scene. */
  draw(scene: Scene): Frame {
    const { camera } = this;
    const world = this.#world;
    if (world.children[0] !== scene.root) {
      world.removeChildren();
      if (scene.root) world.addChild(scene.root);
    }
    const [x, y] = [camera.width / 2 - camera.x * camera.zoom, camera.height / 2 - camera.y * camera.zoom];
    const frame = { camera, overlay: this.#overlay };
    const { resolution } = this.#renderer;
    frame.overlay.reset();
    frame.overlay.scale(resolution, resolution);
    frame.overlay.transform(camera.zoom, 0, 0, camera.zoom, x, y);
    world.position.set(x, y);
    world.scale.set(camera.zoom);
    scene.draw(frame);
    this.#renderer.render(this.#root);
    return frame;
  }
}
