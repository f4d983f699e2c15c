/**
 * The bundled game.
 *
 * @module retick/arena
 */

import { defineSimulation, t } from "retick";
import { bot } from "./bot/bot.ts";
import { OBSERVATION_SIZE, observe } from "./bot/observe.ts";
import { MAX_PLAYERS } from "./constants.ts";
import { resultOf, startMatch } from "./modes/modes.ts";
import { applyPick, checkPick } from "./perks/levels.ts";
import { schema } from "./schema.ts";
import { SYSTEMS } from "./tick.ts";

export type { ArenaResult } from "./modes/modes.ts";

/** A top-down shooter for 1 to 8 players, and the horde that the benchmarks run. */
export const arena = defineSimulation(schema, {
  id: "retick-arena",
  rules: 1,
  players: { min: 1, max: MAX_PLAYERS },
  actions: { pickPerk: { payload: { choice: t.u8 }, check: checkPick, apply: applyPick } },
  setup: startMatch,
  systems: SYSTEMS,
  done: ({ Match }) => Match.outcome !== "playing",
  result: resultOf,
  bot,
  observationSize: OBSERVATION_SIZE,
  observe,
  wasm: new URL("../../wasm/arena.wasm", import.meta.url),
});

export default arena;
