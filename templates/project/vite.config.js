import { retick } from "retick/vite";

export default {
  // The tests, and any page that Vite builds here, get the systems compiled.
  plugins: [retick({ sim: "simulation.ts" })],
  // Each test plays a whole game, which takes a while on a busy machine.
  test: { testTimeout: 120_000 },
};
