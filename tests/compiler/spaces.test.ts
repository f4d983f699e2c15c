import { test } from "vitest";
import { expectSameBothWays } from "./spaces.ts";

test("a lattice and a search grid compile, and survive a retreat and a restore", () => expectSameBothWays("torus"));
