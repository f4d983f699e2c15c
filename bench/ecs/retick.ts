// The simulations as `load` runs them, with no compiler.

import { load } from "retick";
import { CASES, type Library } from "./cases.ts";
import { SCENES } from "./simulations.ts";

export const library = Object.fromEntries(
  CASES.map((name) => [
    name,
    async () => {
      const { definition, start } = SCENES[name]();
      return start(await load(definition));
    },
  ]),
) as Library;
