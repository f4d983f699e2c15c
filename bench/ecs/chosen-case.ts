// The compiler takes a simulation from a file.

import type { CaseName } from "./cases.ts";
import { SCENES } from "./simulations.ts";

export default SCENES[process.env.ECS_CASE as CaseName]().definition;
