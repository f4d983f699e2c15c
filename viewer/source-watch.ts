import type { Site } from "../src/node/serve/site.ts";
import { fetchSite } from "./host.ts";

const LOOK_EVERY_MS = 300;
const LOOK_AGAIN_MS = 3000;

const versionOf = ({ simulation, against }: Site): string => `${simulation} ${against?.simulation}`;

/** Reloads the page when the server has bundled a newer source. It outlasts a page that could not start. */
export class SourceWatch {
  /** Told why a save could not be bundled, and given nothing once that is mended. */
  onProblem: (problem: string | undefined) => void = () => undefined;
  beforeReload: (() => void) | undefined;
  readonly #version: string;
  #problem: string | undefined;

  constructor(site: Site) {
    this.#version = versionOf(site);
    if (site.isWatched) this.#lookAfter(LOOK_EVERY_MS);
  }

  #lookAfter(ms: number): void {
    const look = (): Promise<void> =>
      fetchSite().then(
        (site) => this.#see(site),
        () => this.#lookAfter(LOOK_AGAIN_MS),
      );
    setTimeout(look, ms);
  }

  #see(site: Site): void {
    if (versionOf(site) !== this.#version) {
      this.beforeReload?.();
      return location.reload();
    }
    const problem = site.problem ?? site.against?.problem;
    if (problem !== this.#problem) this.onProblem((this.#problem = problem));
    this.#lookAfter(LOOK_EVERY_MS);
  }
}
