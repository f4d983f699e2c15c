import type { Simulation, StartOptions } from "retick";
import { loadSimulation } from "retick/node";
import type { Library, Work } from "./work.ts";

export const compiled = (file: string): Promise<Simulation> =>
  loadSimulation(new URL(file, import.meta.url), { compile: "wait" });

async function workOf(file: string, settings = {}): Promise<Work> {
  const session = (await compiled(file)).start({ settings } as StartOptions);
  return { step: () => void session.tick(), sum: () => Reflect.get(session.world, "Total").sum as number };
}

export const library: Library = {
  relations: () => workOf("family.ts"),
  changes: (changed) => workOf("watched.ts", { changed }),
};
