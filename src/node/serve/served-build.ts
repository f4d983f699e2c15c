import { existsSync, readFileSync } from "node:fs";
import { MODULE_HEADER } from "../../compiler/emit/sections.ts";
import type { Definition } from "../../sim/definition.ts";
import { compilePortable, notCompiledText } from "../bundlers/compile-portable.ts";
import { bundleSimulation, watchSimulation } from "./bundle-simulation.ts";
import { addFile, hashedName, type Files } from "./site-files.ts";
import type { PageParts, SiteBuild } from "./site.ts";

/** A user's module, and its default export. */
export interface BuildSource {
  readonly file: string;
  readonly definition: Definition;
}

export interface BuildSettings {
  readonly page: PageParts;
  readonly compiles: boolean;
  onNotice(text: string): void;
}

/** A user's simulation as the page gets it: bundled, with its kernels, and soon with its systems compiled. */
export class ServedBuild {
  files: Files = new Map();
  description: SiteBuild;
  readonly #source: BuildSource;
  readonly #settings: BuildSettings;

  static async open(source: BuildSource, name: string, settings: BuildSettings): Promise<ServedBuild> {
    const served = new ServedBuild(source, name, settings);
    served.#take(await bundleSimulation(source.file, settings.page));
    return served;
  }

  private constructor(source: BuildSource, name: string, settings: BuildSettings) {
    this.description = { name, kernels: {} };
    this.#source = source;
    this.#settings = settings;
  }

  watch(): Promise<void> {
    return watchSimulation(this.#source.file, this.#settings.page, (bundle) => {
      const problem = typeof bundle === "string" ? bundle : undefined;
      this.description = { ...this.description, problem };
      if (typeof bundle === "string") this.#settings.onNotice(bundle);
      else if (!this.#holds(bundle)) this.#take(bundle);
    });
  }

  #holds(bundle: Uint8Array): boolean {
    return hashedName("simulation.js", bundle) === this.description.simulation;
  }

  #take(bundle: Uint8Array): void {
    const files = (this.files = new Map());
    const { definition } = this.#source;
    const kernels: Record<number, string> = {};
    for (const { rules, behaviour } of [definition, ...((definition.behaviour.older ?? []) as readonly Definition[])]) {
      // The ts backend runs before anything has been built.
      if (behaviour.wasm && existsSync(behaviour.wasm))
        kernels[rules] = addFile(files, `kernels/${rules}.wasm`, readFileSync(behaviour.wasm));
    }
    this.description = { name: this.description.name, simulation: addFile(files, "simulation.js", bundle), kernels };
    if (!this.#settings.compiles) return;
    // A page that is opened meanwhile runs without them, and asks for them.
    const url = hashedName("awaited-systems.wasm", bundle);
    files.set(url, this.#compile(files));
    this.description = { ...this.description, systems: { url, isReady: false } };
  }

  async #compile(files: Files): Promise<Uint8Array> {
    const { file } = this.#source;
    const built = await compilePortable(file);
    // The compiler read the source for itself, and may have met a later save.
    const now = await bundleSimulation(file, this.#settings.page).catch(() => undefined);
    if (files !== this.files) return MODULE_HEADER;
    if (now && this.#holds(now) && "sections" in built) {
      const bytes = Buffer.concat([MODULE_HEADER, built.sections]);
      const systems = { url: addFile(files, "systems.wasm", bytes), isReady: true };
      this.description = { ...this.description, systems };
      return bytes;
    }
    const notCompiled = "problem" in built ? built.problem : "it changed while they were being compiled.";
    this.#settings.onNotice(notCompiledText(file, notCompiled));
    this.description = { ...this.description, systems: undefined, notCompiled };
    return MODULE_HEADER;
  }
}
