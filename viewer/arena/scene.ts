import { Container } from "pixi.js";
import { NONE, type TickResult } from "retick";
import { BREEDS } from "../../src/systems/creatures/breeds.ts";
import type { Camera } from "../stage/camera.ts";
import { drawDots, MOST_SHAPES } from "../stage/dots.ts";
import type { Frame, Scene } from "../stage/scene.ts";
import { Sprites } from "../stage/sprites.ts";
import { drawCreatures, drawEffects, drawPickups, drawPlayers, drawShots } from "./actors.ts";
import { ME, type ArenaTick, type ArenaWorld } from "./arena-session.ts";
import { BREED_COLOURS } from "./art/palette.ts";
import { theSheet } from "./art/sheet.ts";
import { Glide } from "./glide.ts";
import { createGround } from "./ground.ts";
import { Traces } from "./traces.ts";

/** The side of a square with the area that a player sees, on any screen. */
const SIGHT = 900;
const LEAST_ZOOM = 0.6;
/** How far the camera may look past the wall. */
const VERGE = 90;
const DOT_COLOURS = BREEDS.names.map((name) => BREED_COLOURS[name]);

export class ArenaScene implements Scene {
  readonly root = new Container();
  readonly #world: ArenaWorld;
  readonly #glide: Glide;
  readonly #sprites = {
    below: new Sprites(theSheet().whole),
    bodies: new Sprites(theSheet().whole),
    lights: new Sprites(theSheet().whole, "add"),
  };
  #traces = new Traces();
  #gauges: { creature: number; health: number }[] = [];
  #lastTick: number;
  #camera: Camera | undefined;

  constructor(world: ArenaWorld) {
    this.#world = world;
    this.#glide = new Glide(world);
    this.#lastTick = world.tick;
    this.root.addChild(
      createGround(world.Field.size),
      ...Object.values(this.#sprites).map(({ container }) => container),
    );
  }

  prepare(fraction: number): void {
    this.#glide.fraction = fraction;
    this.#wipeUnlessAt(this.#world.tick);
  }

  fit(camera: Camera): void {
    const { size } = this.#world.Field;
    camera.fit({ left: 0, top: 0, width: size, height: size });
  }

  follow(camera: Camera, zoom?: number): void {
    const { size } = this.#world.Field;
    camera.zoom = zoom ?? Math.max(LEAST_ZOOM, Math.sqrt(camera.width * camera.height) / SIGHT);
    const keptIn = (at: number, pixels: number): number => {
      const half = Math.min(pixels / camera.zoom / 2 - VERGE, size / 2);
      return Math.min(size - half, Math.max(half, at));
    };
    camera.x = keptIn(this.#glide.along("x", ME), camera.width);
    camera.y = keptIn(this.#glide.along("y", ME), camera.height);
  }

  onTick(untyped: TickResult): void {
    const result = untyped as unknown as ArenaTick;
    const { gauge } = result.commands;
    this.#wipeUnlessAt(result.tick - 1);
    this.#lastTick = result.tick;
    this.#glide.onTick();
    this.#traces.onTick(this.#world, result, (x, y) => this.#camera?.sees(x, y) ?? true);
    this.#gauges = [...gauge].filter((_, row) => gauge.creature.get(row) !== NONE);
  }

  draw(frame: Frame): void {
    const camera = (this.#camera = frame.camera);
    const [world, glide] = [this.#world, this.#glide];
    const layers = { world, glide, ...frame, ...this.#sprites };
    for (const sprites of Object.values(this.#sprites)) sprites.clear();
    const { width, height } = camera.visible;
    const shareSeen = Math.min(1, width / world.Field.size) * Math.min(1, height / world.Field.size);
    if (world.kinds.creature.count * shareSeen > MOST_SHAPES) {
      this.#drawFromAfar(frame);
      return drawPlayers(layers);
    }
    this.#traces.stains.draw(layers.below, camera, glide.seconds, 0.62);
    for (const draw of [drawPickups, drawCreatures, drawPlayers, drawShots, drawEffects]) draw(layers);
    this.#traces.sparks.draw(layers.lights, camera, glide.seconds, 1);
    this.#drawGauges(frame);
  }

  #wipeUnlessAt(tick: number): void {
    if (this.#lastTick === tick) return;
    [this.#traces, this.#gauges, this.#lastTick] = [new Traces(), [], tick];
  }

  #drawFromAfar(frame: Frame): void {
    const { Position, Creature, kinds, stamps } = this.#world;
    const [{ x, y }, { breed }, { begin, end }] = [Position, Creature, kinds.creature];
    drawDots(frame, (dot) => {
      for (let id = begin; id < end; id++) if (stamps[id] !== 0) dot(x[id], y[id], DOT_COLOURS[breed[id]]);
    });
  }

  #drawGauges({ overlay }: Frame): void {
    Object.assign(overlay, { font: "bold 13px system-ui, sans-serif", textAlign: "center", fillStyle: "#6ee787" });
    for (const { creature, health } of this.#gauges) {
      const above = this.#glide.along("y", creature) - this.#world.Creature.radius[creature] - 10;
      overlay.fillText(String(Math.ceil(health)), this.#glide.along("x", creature), above);
    }
  }
}
