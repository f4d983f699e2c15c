import type { Match, ShapeOf } from "retick";
import type strategy from "../simulation.ts";

export type Game = Match<ShapeOf<typeof strategy>>;
export type GameWorld = Game["session"]["world"];

export const SIDES = ["West", "East"];
