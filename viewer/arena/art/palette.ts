import type { BonusName } from "../../../src/systems/bonuses/bonuses.ts";
import type { ShotType } from "../../../src/systems/constants.ts";
import type { BreedName } from "../../../src/systems/creatures/breeds.ts";
import type { WeaponName } from "../../../src/systems/weapons/weapons.ts";

export const PLAYER_COLOURS = [0x5eead4, 0x60a5fa, 0xfde047, 0xf0abfc, 0xfb923c, 0xffffff, 0x86efac, 0xa5b4fc];

export const BREED_COLOURS: Record<BreedName, number> = {
  brute: 0x9a6cf0,
  crawler: 0xe0563f,
  mite: 0xf7a1c4,
  nest: 0xd1477a,
  runner: 0xf5b02e,
  spitter: 0x8fd13a,
  splitter: 0x3f9fe8,
};

/** `length` is that of its trail. */
export const SHOT_LOOKS: Record<ShotType, { colour: number; width: number; length: number }> = {
  bullet: { colour: 0xffe29a, width: 12, length: 62 },
  pellet: { colour: 0xffc46b, width: 9, length: 34 },
  gauss: { colour: 0x8be9ff, width: 16, length: 190 },
  rocket: { colour: 0xff9a4d, width: 26, length: 84 },
  plasma: { colour: 0x7dffb0, width: 28, length: 52 },
  fire: { colour: 0xff6a2b, width: 22, length: 76 },
};

/** Each icon is a path to stroke in a square of 24. */
export const BONUS_LOOKS: Record<BonusName, { colour: number; icon: string }> = {
  fireBullets: { colour: 0xff7a3d, icon: "M12 3c1 5 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 3-5 0 2 1 3 2 3 0-4-1-6 1-10z" },
  freeze: { colour: 0x9be3ff, icon: "M12 3v18M4 7.5l16 9M4 16.5l16-9M9 4l3 3 3-3M9 20l3-3 3 3" },
  haste: { colour: 0xfde047, icon: "M5 5l7 7-7 7M13 5l7 7-7 7" },
  medkit: { colour: 0x6ee787, icon: "M9 4h6v5h5v6h-5v5H9v-5H4V9h5z" },
  nuke: { colour: 0xff5470, icon: "M12 2l2 6 6-3-3 6 5 3-6 1 1 6-5-4-5 4 1-6-6-1 5-3-3-6 6 3z" },
  overdrive: { colour: 0xf0abfc, icon: "M14 3L6 13h5l-1 8 8-10h-5z" },
  reflexBoost: { colour: 0xb9a4ff, icon: "M6 4h12L6 20h12z" },
  shield: { colour: 0x60a5fa, icon: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6z" },
  weaponCrate: { colour: 0xe2e8f0, icon: "M3 8h18v4h-9l-1 6H6l1-6H3z" },
};

/** What a crate shows, in place of the look of its bonus. */
export const WEAPON_LOOKS: Record<WeaponName, { colour: number; icon: string }> = {
  gaussGun: { colour: 0x8be9ff, icon: "M2 12h20M8 7v10M13 8v8M18 9v6" },
  pistol: BONUS_LOOKS.weaponCrate,
  plasmaCaster: { colour: 0x7dffb0, icon: "M16 7a5 5 0 1 0 .01 0M2 12h5M4 7h4M4 17h4" },
  rifle: { colour: 0xffe29a, icon: "M2 10h20M2 10v6l5-4h9M12 12l1 6" },
  rocketLauncher: { colour: 0xff9a4d, icon: "M6 9h10l6 3-6 3H6zM6 9L3 5M6 15l-3 4" },
  shotgun: { colour: 0xfca5a5, icon: "M3 12h18M3 12l16-8M3 12l16 8" },
  stutterGun: { colour: 0xc4b5fd, icon: "M3 8h3M10 8h3M17 8h3M5 16h3M12 16h3M19 16h3" },
};
