import { CanvasSource, Rectangle, Texture } from "pixi.js";
import { BONUSES } from "../../../src/systems/bonuses/bonuses.ts";
import { BREEDS } from "../../../src/systems/creatures/breeds.ts";
import { WEAPONS } from "../../../src/systems/weapons/weapons.ts";
import { TAU, type Brush, type Picture } from "./brush.ts";
import { CREATURE_ART } from "./creatures.ts";
import { paintFloor } from "./floor.ts";
import { BONUS_LOOKS, BREED_COLOURS, PLAYER_COLOURS, WEAPON_LOOKS } from "./palette.ts";
import { badge, crate, glow, marine, smudge, splat, trail, wave } from "./props.ts";

const CELL = 128;
const COLUMNS = 8;
const FLOOR_PIXELS = 512;
export const STRIDES = 6;

/** Lists go by the index that the arena's columns hold. */
export interface Sheet extends Readonly<Record<"whole" | "floor" | "glow" | "smudge" | "wave" | "trail", Texture>> {
  readonly creatures: readonly (readonly Texture[])[];
  readonly players: readonly Texture[];
  readonly bonuses: readonly Texture[];
  readonly crates: readonly Texture[];
  readonly splats: readonly Texture[];
}

function blank(width: number, height: number): [Brush, CanvasSource] {
  const resource = Object.assign(document.createElement("canvas"), { width, height });
  return [resource.getContext("2d") as Brush, new CanvasSource({ resource, autoGenerateMipmaps: true })];
}

function paintSheet(): Sheet {
  const [brush, source] = blank(CELL * COLUMNS, CELL * COLUMNS * 2);
  const [floorBrush, floor] = blank(FLOOR_PIXELS, FLOOR_PIXELS);
  let cells = 0;
  const add = (picture: Picture): Texture => {
    const frame = new Rectangle((cells % COLUMNS) * CELL, Math.floor(cells++ / COLUMNS) * CELL, CELL, CELL);
    brush.setTransform(CELL / 4, 0, 0, CELL / 4, frame.x + CELL / 2, frame.y + CELL / 2);
    picture(brush);
    return new Texture({ source, frame });
  };
  paintFloor(floorBrush, FLOOR_PIXELS);
  return {
    whole: new Texture({ source }),
    floor: new Texture({ source: floor }),
    creatures: BREEDS.names.map((name) =>
      Array.from({ length: STRIDES }, (_, at) =>
        add(() => CREATURE_ART[name](brush, BREED_COLOURS[name], (at * TAU) / STRIDES)),
      ),
    ),
    players: PLAYER_COLOURS.map((colour) => add(() => marine(brush, colour))),
    bonuses: BONUSES.names.map((name) => add(() => badge(brush, BONUS_LOOKS[name].colour, BONUS_LOOKS[name].icon))),
    crates: WEAPONS.names.map((name) => add(() => crate(brush, WEAPON_LOOKS[name].colour, WEAPON_LOOKS[name].icon))),
    splats: [100, 200, 300].map((seed) => add(() => splat(brush, seed))),
    glow: add(glow),
    smudge: add(smudge),
    wave: add(wave),
    trail: add(trail),
  };
}

let sheet: Sheet | undefined;

/** Every picture of the arena, painted when it is first asked for. */
export const theSheet = (): Sheet => (sheet ??= paintSheet());
