import { finding, type Finding } from "./finding.ts";

/** A variable or an object outside the world that a run has changed. */
export interface Written {
  /** Its name, and where it is written. */
  readonly what: string;
  /** The parts of the simulation that may write it. */
  readonly parts: readonly string[];
  /** It has been filled and never emptied, as a cache is and working memory is not. */
  readonly hasGrown: boolean;
}

/** What the steps can write outside the world. */
export interface Outside {
  noteFirstTick(): void;
  /** What has changed since the check began. */
  written(): Written[];
  /** Puts that back, as a new process would have it. */
  forget(): void;
}

/** A difference between runs, with what may have carried it. */
export function withCarriers(found: Finding, written: readonly Written[]): Finding {
  const own = written.filter(({ parts }) => parts.includes(found.system ?? ""));
  const names = (own.length > 0 ? own : written).slice(0, 5).map(({ what }) => what);
  return names.length === 0
    ? found
    : { ...found, message: `${found.message} Written outside the world: ${names.join(", ")}.` };
}

/** No run showed them to be wrong, but none had other settings or assets. */
export function cacheWarnings(written: readonly Written[]): Finding[] {
  return written
    .filter(({ hasGrown }) => hasGrown)
    .map(({ what, parts: [part] }) =>
      finding("cache", part, `It fills ${what}, which lasts from one run into the next.`),
    );
}
