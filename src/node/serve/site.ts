import type { Backend } from "../../ecs/memory/world-memory.ts";

/** The only file, beside index.html, whose name does not follow from its content. The page never takes it from a cache. */
export const SITE_FILE = "site.json";

/** The addresses of the page's own parts. */
export interface PageParts {
  readonly main: string;
  readonly worker: string;
  readonly core: string;
  readonly arena: string;
  /** By package: what a user's simulation imports in its place, so that there is one engine. */
  readonly modules: Readonly<Record<string, string>>;
}

/** One build of a simulation. */
export interface SiteBuild {
  /** What the page calls it. */
  readonly name: string;
  /** A user's module. Without one, it is the arena. */
  readonly simulation?: string;
  /** The WebAssembly modules, by rules version. */
  readonly kernels: Readonly<Record<number, string>>;
  /** A user's compiled systems. Until they are ready, the server holds a request for them. */
  readonly systems?: { readonly url: string; readonly isReady: boolean };
  /** Why no system could be compiled. */
  readonly notCompiled?: string;
  /** Why the source cannot be bundled as it was last saved. The rest describes the save before. */
  readonly problem?: string;
}

/** What site.json tells the page. Every address is relative to the page. */
export interface Site extends SiteBuild {
  readonly page: PageParts;
  /** Opened at once: one to view, or two to compare. */
  readonly recordings: readonly { readonly name: string; readonly url: string }[];
  /** The build that replays the second recording, or the only one a second time. */
  readonly against?: SiteBuild;
  /** False runs the systems that have no kernel as TypeScript. */
  readonly compile?: boolean;
  readonly assets: Readonly<Record<string, string>>;
  readonly backend?: Backend;
  /** Whether the server follows the source as it is saved. */
  readonly isWatched?: boolean;
  /** In a folder: the files that were written with this one. */
  readonly written?: readonly string[];
}
