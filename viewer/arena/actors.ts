// Draws the arena's entities, kind by kind.

import { BONUSES } from "../../src/systems/bonuses/bonuses.ts";
import { EFFECT_TYPES, NOBODY, PLAYER_RADIUS, SHOT_TYPES, type EffectType } from "../../src/systems/constants.ts";
import { WEAPONS } from "../../src/systems/weapons/weapons.ts";
import type { Camera } from "../stage/camera.ts";
import { toCss } from "../stage/dots.ts";
import { forEachOf } from "../stage/places.ts";
import type { Sprites } from "../stage/sprites.ts";
import type { ArenaWorld } from "./arena-session.ts";
import { BONUS_LOOKS, PLAYER_COLOURS, SHOT_LOOKS, WEAPON_LOOKS } from "./art/palette.ts";
import { STRIDES, theSheet } from "./art/sheet.ts";
import type { Glide } from "./glide.ts";

export interface Layers {
  readonly world: ArenaWorld;
  readonly glide: Glide;
  readonly camera: Camera;
  readonly overlay: CanvasRenderingContext2D;
  readonly below: Sprites;
  readonly bodies: Sprites;
  readonly lights: Sprites;
}

/** A picture is four radii wide. */
const PICTURE = 4;
const WIDEST_SPRITE = 200;
const BLINK_SECONDS = 3;

const EFFECT_LOOKS: Record<EffectType, { colour: number; seconds: number }> = {
  remains: { colour: 0x8a6a55, seconds: 0.25 },
  blast: { colour: 0xff9a3d, seconds: 0.4 },
  frostRing: { colour: 0x9be3ff, seconds: 0.6 },
  reflexRing: { colour: 0xb9a4ff, seconds: 0.3 },
};

type Visit = (id: number, x: number, y: number) => void;

function forEachSeen(
  { world, glide, camera }: Layers,
  kind: string,
  component: object,
  visit: Visit,
  margin = WIDEST_SPRITE,
): void {
  const { x, y } = world.Position;
  forEachOf(world, kind, component, (id) => {
    if (camera.sees(x[id], y[id], margin)) visit(id, glide.along("x", id), glide.along("y", id));
  });
}

export function drawCreatures(layers: Layers): void {
  const { world, glide, below, bodies, camera } = layers;
  const { Creature, Boosts, Held, stamps } = world;
  const { creatures, smudge } = theSheet();
  const { seconds } = glide;
  forEachSeen(layers, "creature", Creature, (id, x, y) => {
    const isStill = Boosts.frozen || world.hasComponent(id, Held);
    const radius = Creature.radius[id];
    const steps = isStill ? 0 : Math.floor(seconds * (6 + (Creature.speed[id] / radius) * 2.5));
    const picture = creatures[Creature.breed[id]][(steps + stamps[id]) % STRIDES];
    if (camera.zoom > 0.5) below.add(smudge, x + 2, y + 4, radius * 3.2, 0, 0, 0.45);
    bodies.add(picture, x, y, radius * PICTURE, Creature.heading[id], isStill ? 0x74c7ff : 0xffffff);
  });
}

export function drawPickups(layers: Layers): void {
  const { world, glide, bodies, lights, overlay } = layers;
  const { bonus, weapon, life } = world.Pickup;
  const { bonuses, crates, glow } = theSheet();
  Object.assign(overlay, { font: "bold 11px system-ui, sans-serif", textAlign: "center" });
  forEachSeen(layers, "pickup", world.Pickup, (id, x, y) => {
    const pulse = Math.sin(glide.seconds * 5 + id);
    const alpha = life[id] < BLINK_SECONDS ? 0.6 + 0.4 * Math.sin(life[id] * 16) : 1;
    const name = BONUSES.names[bonus[id]];
    const inCrate = name === "weaponCrate" ? WEAPONS.list[weapon[id]] : undefined;
    const { colour } = inCrate ? WEAPON_LOOKS[inCrate.name] : BONUS_LOOKS[name];
    bodies.add(inCrate ? crates[inCrate.index] : bonuses[bonus[id]], x, y, 38 + pulse * 2, 0, 0xffffff, alpha);
    lights.add(glow, x, y, 104, 0, colour, 0.3 * alpha);
    overlay.fillStyle = toCss(colour);
    if (inCrate) overlay.fillText(inCrate.title, x, y + 28);
  });
}

export function drawPlayers(layers: Layers): void {
  const { world, below, bodies, lights } = layers;
  const { Player, Boosts } = world;
  const { players, glow, smudge, wave, splats } = theSheet();
  forEachSeen(layers, "player", Player, (id, x, y) => {
    const size = PLAYER_RADIUS * PICTURE * 1.15;
    if (!Player.alive[id]) below.add(splats[0], x, y, size * 1.4, id, 0x8f1420);
    below.add(smudge, x + 2, y + 4, size * 0.8, 0, 0, 0.5);
    bodies.add(players[id], x, y, size, Player.aim[id], Player.alive[id] ? 0xffffff : 0x666666);
    if (!Player.alive[id]) return;
    lights.add(glow, x, y, 300, 0, PLAYER_COLOURS[id], 0.13);
    if (Boosts.shielded) lights.add(wave, x, y, 72, 0, BONUS_LOOKS.shield.colour);
  });
}

export function drawShots(layers: Layers): void {
  const { Shot, Spit, Position } = layers.world;
  const { lights } = layers;
  const { glow, trail } = theSheet();
  forEachSeen(layers, "shot", Shot, (id, x, y) => {
    const { colour, width, length: longest } = SHOT_LOOKS[SHOT_TYPES[Shot.type[id]]];
    const owner = Shot.owner[id];
    // A trail must not stick out behind the one who fired.
    const flown = owner === NOBODY ? Infinity : Math.hypot(x - Position.x[owner], y - Position.y[owner]);
    const length = Math.min(longest, Math.max(0, flown - PLAYER_RADIUS));
    const [dx, dy] = [Shot.dirX[id], Shot.dirY[id]];
    lights.add(
      trail,
      x - (dx * length) / 2,
      y - (dy * length) / 2,
      width,
      Math.atan2(dy, dx),
      colour,
      1,
      length / width,
    );
    lights.add(glow, x, y, width * 2, 0, colour, 0.8);
  });
  forEachSeen(layers, "spit", Spit, (id, x, y) => {
    lights.add(glow, x, y, 44, 0, 0x7ddc1f);
    lights.add(trail, x, y, 24, Math.atan2(Spit.vy[id], Spit.vx[id]), 0xc8ff6a);
  });
}

export function drawEffects(layers: Layers): void {
  const { Effect } = layers.world;
  const { glow, wave } = theSheet();
  const draw: Visit = (id, x, y) => {
    const type = EFFECT_TYPES[Effect.type[id]];
    const { colour, seconds } = EFFECT_LOOKS[type];
    const left = Math.min(1, Effect.life[id] / seconds);
    const size = Effect.radius[id] * (type === "remains" ? 4 : 2.1);
    layers.lights.add(wave, x, y, size * (1 - left * left * 0.8), 0, colour, left);
    if (type === "blast") layers.lights.add(glow, x, y, size * 1.4, 0, 0xffc880, left);
  };
  forEachSeen(layers, "effect", Effect, draw, 4 * WIDEST_SPRITE);
}
