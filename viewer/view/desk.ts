import type { Findings } from "./findings.ts";
import type { Lookout } from "./lookout.ts";
import type { Viewer } from "./viewer.ts";

/** What the parts of the debugger are given. */
export interface Desk {
  readonly viewer: Viewer;
  readonly lookout: Lookout;
  readonly findings: Findings;
  /** Makes a change, and shows it. What it throws goes on the page. */
  act(change: () => unknown): void;
}
