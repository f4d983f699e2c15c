import { t, type EnumField } from "../ecs/schema/fields.ts";

/** `joined`, `left` and `timedOut` each last for one tick. */
export const SEAT_STATES = ["playing", "empty", "joined", "left", "timedOut"] as const;
export type SeatState = (typeof SEAT_STATES)[number];

/**
 * The type of an input field that a match fills in: who sits in that player's seat in this tick. As an input it is
 * recorded, and outside a match it is `playing` unless given.
 *
 * @example
 * ```ts
 * import { defineSimulation, seat, t } from "retick";
 *
 * export default defineSimulation({
 *   id: "lobby",
 *   input: { seat, ready: t.bool },
 *   resources: { Lobby: { arrivals: t.u32 } },
 *   systems: [
 *     function greet({ inputs, Lobby }) {
 *       for (const input of inputs) if (input.seat === "joined") Lobby.arrivals++;
 *     },
 *   ],
 * });
 * ```
 */
export const seat: EnumField<SeatState> = /* @__PURE__ */ t.enum(SEAT_STATES);
