// The same simulations, compiled.

import { loadSimulation } from "retick/node";
import { CASES, type Library } from "./cases.ts";
import { SCENES } from "./simulations.ts";

export const library = Object.fromEntries(
  CASES.map((name) => [
    name,
    async () => {
      process.env.ECS_CASE = name;
      return SCENES[name]().start(
        await loadSimulation(new URL("chosen-case.ts", import.meta.url), { compile: "wait" }),
      );
    },
  ]),
) as Library;
