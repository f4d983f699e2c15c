import { canvasUtils, isWebGLSupported, Particle, ParticleContainer, Texture, type BLEND_MODES } from "pixi.js";
import { toAbgr } from "./dots.ts";

const EVERYTHING = { vertex: true, position: true, rotation: true, uvs: true, color: true };

const WHITE = 0xffffff;

/** Without WebGL, PixiJS draws a tinted particle from the wrong part of its sheet, so the picture is tinted first. */
const tinted = (texture: Texture, tint: number): Texture =>
  Texture.from(canvasUtils.getTintedCanvas({ texture }, tint));

/** Sprites from one sheet in one draw call, listed anew for each frame. */
export class Sprites {
  readonly container: ParticleContainer;
  readonly #pool: Particle[] = [];
  readonly #canTint = isWebGLSupported();

  constructor(sheet: Texture, blendMode: BLEND_MODES = "normal") {
    this.container = new ParticleContainer({ texture: sheet, dynamicProperties: EVERYTHING, blendMode });
  }

  clear(): void {
    this.container.particleChildren.length = 0;
    this.container.update();
  }

  /** `size` is its height in the world's units, and `stretch` its length over that. */
  add(texture: Texture, x: number, y: number, size: number, angle = 0, tint = WHITE, alpha = 1, stretch = 1): void {
    const shown = this.container.particleChildren;
    const sprite = (this.#pool[shown.length] ??= new Particle({ texture, anchorX: 0.5, anchorY: 0.5 }));
    const isPlain = this.#canTint || tint === WHITE;
    sprite.texture = isPlain ? texture : tinted(texture, tint);
    sprite.x = x;
    sprite.y = y;
    sprite.scaleY = size / texture.height;
    sprite.scaleX = sprite.scaleY * stretch;
    sprite.rotation = angle;
    sprite.color = toAbgr(isPlain ? tint : WHITE, Math.min(1, Math.max(0, alpha)));
    shown.push(sprite);
  }
}
