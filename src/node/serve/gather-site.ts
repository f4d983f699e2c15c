import { existsSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { basename, relative } from "node:path";
import type { Backend } from "../../ecs/memory/world-memory.ts";
import { RetickError } from "../../errors.ts";
import { readInput } from "../files/files.ts";
import { ServedBuild, type BuildSource } from "./served-build.ts";
import { addFile, type Files } from "./site-files.ts";
import { SITE_FILE, type Site } from "./site.ts";

const PAGE = new URL("../../../dist/page/", import.meta.url);

export interface SiteSources {
  readonly recordings: readonly string[];
  readonly simulation?: BuildSource;
  readonly against?: BuildSource;
  readonly assets: Readonly<Record<string, Uint8Array>>;
  readonly backend?: Backend;
  readonly compile: boolean;
  onNotice(text: string): void;
}

export interface GatheredSite {
  /** `files` leaves out site.json. */
  now(): { readonly site: Site; readonly files: Files };
  /** Follows the simulations' sources from here on, which keeps the process alive. */
  watch(): Promise<unknown>;
}

async function readPage(): Promise<[shipped: Site, Files]> {
  if (!existsSync(new URL("index.html", PAGE))) {
    throw new RetickError("build", "The page has not been built. Run `npm run build` in retick's folder.");
  }
  const files: Files = new Map();
  for (const name of await readdir(PAGE)) if (name !== SITE_FILE) files.set(name, await readFile(new URL(name, PAGE)));
  return [JSON.parse(await readFile(new URL(SITE_FILE, PAGE), "utf8")), files];
}

/** Without its folder, unless that is all that tells it from another. */
function shortName(file: string, all: readonly string[]): string {
  const hasNamesake = all.some((other) => other !== file && basename(other) === basename(file));
  return hasNamesake ? relative("", file) : basename(file);
}

/** Reads the page and all that it is to show. No request then reaches the file system. */
export async function gatherSite(sources: SiteSources): Promise<GatheredSite> {
  const { recordings, simulation, against, assets, backend, compile, onNotice } = sources;
  const [shipped, files] = await readPage();
  const fixed: Site = {
    ...shipped,
    recordings: await Promise.all(
      recordings.map(async (file) => ({
        name: shortName(file, recordings),
        url: addFile(files, "recordings/run.rtk", await readInput(file, "The recording")),
      })),
    ),
    assets: Object.fromEntries(
      Object.entries(assets).map(([name, bytes]) => [name, addFile(files, "assets/asset", bytes)]),
    ),
    backend,
    compile,
  };
  const settings = { page: shipped.page, compiles: compile && backend !== "ts", onNotice };
  const modules = [simulation, against].flatMap((source) => source?.file ?? []);
  const [own, other] = await Promise.all(
    [simulation, against].map(
      (source) => source && ServedBuild.open(source, shortName(source.file, modules), settings),
    ),
  );
  let isWatched = false;
  return {
    now: () => ({
      site: { ...fixed, ...own?.description, against: other?.description, isWatched },
      files: new Map([...files, ...(own?.files ?? []), ...(other?.files ?? [])]),
    }),
    watch() {
      isWatched = modules.length > 0;
      return Promise.all([own?.watch(), other?.watch()]);
    },
  };
}
