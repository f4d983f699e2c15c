import { retick } from "retick/vite";

// The tests, and any page that Vite builds here, get the systems compiled.
export default { plugins: [retick({ sim: "simulation.ts" })] };
