// The simulation that the page runs. The page and its workers each load it for themselves.

import { load, type Definition, type Hands, type Recording, type Session, type Simulation } from "retick";
import { arena } from "retick/arena";
import type { Site, SiteBuild } from "../src/node/serve/site.ts";
import type { CodeSupply } from "../src/sim/compiled/compiled-steps.ts";
import { assetsOf } from "../src/sim/load.ts";
import { besidePage, fetchPart } from "./host.ts";
import type { Area } from "./stage/camera.ts";
import { openSystems } from "./systems.ts";

export interface SimulationModule {
  readonly default: Definition;
  readonly area?: Area;
  readonly draw?: (context: CanvasRenderingContext2D, world: Session["world"]) => void;
  readonly controls?: (hands: Hands, world: Session["world"]) => object | undefined;
}

export interface Build {
  readonly name: string;
  readonly module: SimulationModule;
  /** A recording may embed the assets that the site lacks. */
  load(recording?: Recording): Promise<Simulation>;
  /** Undefined once it has compiled systems. */
  whyNotCompiled(): string | undefined;
}

export interface Program extends Build {
  readonly site: Site;
  readonly against: Build | undefined;
}

async function assetsFor(
  site: Site,
  definition: Definition,
  recording?: Recording,
): Promise<Record<string, Uint8Array>> {
  const assets: Record<string, Uint8Array> = {};
  for (const name of assetsOf(definition)) {
    const bytes =
      name in site.assets ? await fetchPart(site.assets[name], `The asset "${name}"`) : recording?.assets[name];
    if (bytes) assets[name] = bytes;
  }
  return assets;
}

async function loadOn(
  { page, backend, compile }: Site,
  { simulation, kernels }: SiteBuild,
  definition: Definition,
  given: { assets: Record<string, Uint8Array>; supply?: CodeSupply },
): Promise<Simulation> {
  // A definition's own address is one on its author's disk.
  for (const { rules, behaviour } of (definition.behaviour.older ?? []) as readonly Definition[]) {
    if (behaviour.wasm && rules in kernels) behaviour.wasm.href = besidePage(kernels[rules]).href;
  }
  const moduleAt = (address: string): Promise<Uint8Array> => fetchPart(address, "The engine");
  const wasm = await moduleAt(simulation ? (kernels[definition.rules] ?? page.core) : page.arena);
  // A user's own module may hold systems from an earlier build, and a page cannot tell.
  const compiled = simulation ? given.supply !== undefined : compile !== false;
  return load(definition, { ...given, wasm, compiled }).catch(async (error: unknown) => {
    if (backend !== "ts") throw error;
    return load(definition, { assets: given.assets, wasm: await moduleAt(page.core), kernels: false });
  });
}

async function openBuild(site: Site, build: SiteBuild): Promise<Build> {
  const module: SimulationModule = build.simulation
    ? await import(besidePage(build.simulation).href)
    : { default: arena as Definition };
  const definition = module.default;
  const { supply, whyNotCompiled } = await openSystems(site, build, definition);
  return {
    name: build.name,
    module,
    load: async (recording) =>
      loadOn(site, build, definition, { assets: await assetsFor(site, definition, recording), supply }),
    whyNotCompiled,
  };
}

export async function openProgram(site: Site): Promise<Program> {
  const [own, against] = await Promise.all([openBuild(site, site), site.against && openBuild(site, site.against)]);
  return { ...own, site, against };
}
