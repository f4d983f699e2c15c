// The simulation that the page runs. The page and its workers each load it for themselves.

import { load, RetickError, type Definition, type Hands, type Recording, type Session, type Simulation } from "retick";
import { arena } from "retick/arena";
import type { Site } from "../src/node/serve/site.ts";
import type { CodeSupply } from "../src/sim/compiled/compiled-steps.ts";
import { assetsOf } from "../src/sim/load.ts";
import type { Area } from "./stage/camera.ts";
import { supplyOf } from "./systems.ts";

export interface SimulationModule {
  readonly default: Definition;
  readonly area?: Area;
  readonly draw?: (context: CanvasRenderingContext2D, world: Session["world"]) => void;
  readonly controls?: (hands: Hands, world: Session["world"]) => object | undefined;
}

export interface Program {
  readonly site: Site;
  readonly module: SimulationModule;
  /** A recording may embed the assets that the site lacks. */
  load(recording?: Recording): Promise<Simulation>;
}

export const besidePage = (address: string): URL => new URL(address, import.meta.url);

export async function fetchBytes(address: string): Promise<Uint8Array> {
  const url = besidePage(address);
  if (url.origin !== location.origin) {
    throw new RetickError("io", `${address} is on another host. Put it beside the page, or drop it here.`);
  }
  const response = await fetch(url);
  if (!response.ok) throw new RetickError("io", `${address} cannot be loaded: the server answered ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

async function loadFor(
  site: Site,
  definition: Definition,
  supply?: CodeSupply,
  recording?: Recording,
): Promise<Simulation> {
  const assets: Record<string, Uint8Array> = {};
  for (const name of assetsOf(definition)) {
    const bytes = name in site.assets ? await fetchBytes(site.assets[name]) : recording?.assets[name];
    if (bytes) assets[name] = bytes;
  }
  // A definition's own address is one on its author's disk.
  for (const { rules, behaviour } of (definition.behaviour.older ?? []) as readonly Definition[]) {
    if (behaviour.wasm && rules in site.kernels) behaviour.wasm.href = besidePage(site.kernels[rules]).href;
  }
  const wasm = besidePage(site.simulation ? (site.kernels[definition.rules] ?? "core.wasm") : "arena.wasm");
  // A user's own module may hold systems from an earlier build, and a page cannot tell.
  const compiled = site.simulation ? supply !== undefined : site.compile !== false;
  return load(definition, { assets, wasm, compiled, supply }).catch((error: unknown) => {
    if (site.backend !== "ts") throw error;
    return load(definition, { assets, wasm: besidePage("core.wasm"), kernels: false });
  });
}

export async function openProgram(): Promise<Program> {
  const site: Site = JSON.parse(new TextDecoder().decode(await fetchBytes("site.json")));
  const module: SimulationModule = site.simulation
    ? await import(besidePage(site.simulation).href)
    : { default: arena as Definition };
  const { systems } = site;
  const supply = systems && (await supplyOf(module.default, fetchBytes(systems.url), systems.isReady));
  return { site, module, load: (recording) => loadFor(site, module.default, supply, recording) };
}
