import type { Backend } from "../../ecs/memory/world-memory.ts";

/** What site.json tells the page. Every address is relative to the page. */
export interface Site {
  /** Opened at once: one to view, or two to compare. */
  readonly recordings: readonly { readonly name: string; readonly url: string }[];
  /** A user's module. Without one, the page runs the arena. */
  readonly simulation?: string;
  /** The WebAssembly modules, by rules version. */
  readonly kernels: Readonly<Record<number, string>>;
  /** A user's compiled systems. Until they are ready, the server holds a request for them. */
  readonly systems?: { readonly url: string; readonly isReady: boolean };
  /** False runs the systems that have no kernel as TypeScript. */
  readonly compile?: boolean;
  readonly assets: Readonly<Record<string, string>>;
  readonly backend?: Backend;
}

/** The page's modules that a user's simulation imports in place of these packages, so that there is one engine. */
export const SHARED_MODULES: Readonly<Record<string, string>> = {
  retick: "retick.js",
  "retick/math": "retick-math.js",
  "retick/arena": "retick-arena.js",
  bitecs: "bitecs.js",
};
