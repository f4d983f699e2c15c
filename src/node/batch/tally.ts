import type { FileVerification } from "../files/recordings.ts";
import { STATUSES, type Status } from "../../replay/verify/verify.ts";

export interface Cause {
  readonly status: Status;
  readonly cause: string;
  count: number;
  /** The first few, in the batch's order. */
  readonly examples: FileVerification[];
}

const EXAMPLES = 5;

/** The reason, less what is particular to the file: its name, and its ticks, sizes and hashes. */
function causeOf({ file, reason = "", divergence }: FileVerification): string {
  if (divergence) {
    const { channel, system } = divergence;
    return `The replay differs in ${channel}${system === undefined ? "" : `, first in the system "${system}"`}.`;
  }
  const [sentence] = reason.replaceAll(file, "FILE").split(/(?<=\.)\s/);
  return sentence.replace(/\b[\da-f]{16,}\b|\b\d+([.,]\d+)*\b/g, "N");
}

/** Counts verdicts by status and failures by cause. What it gives does not depend on the order in which they came. */
export class Tally {
  readonly counts = Object.fromEntries(STATUSES.map((status) => [status, 0])) as Record<Status, number>;
  done = 0;
  /** Those that are `ok` only from a keyframe on: how many, and the first few. */
  readonly trusting = { count: 0, examples: [] as FileVerification[] };
  readonly #causes = new Map<string, Cause>();
  readonly #places: ReadonlyMap<string, number>;

  constructor(files: readonly string[]) {
    this.#places = new Map(files.map((file, place) => [file, place]));
  }

  get total(): number {
    return this.#places.size;
  }

  /** The commonest first. */
  get causes(): Cause[] {
    return [...this.#causes.values()].sort((a, b) => b.count - a.count || this.byPlace(a.examples[0], b.examples[0]));
  }

  readonly byPlace = (a: FileVerification, b: FileVerification): number =>
    (this.#places.get(a.file) ?? 0) - (this.#places.get(b.file) ?? 0);

  add(verdict: FileVerification): void {
    const { status } = verdict;
    this.done++;
    this.counts[status]++;
    if (status === "ok") return void (verdict.provedFromTick !== 0 && this.#addTo(this.trusting, verdict));
    const cause = causeOf(verdict);
    const group = this.#causes.get(status + cause) ?? { status, cause, count: 0, examples: [] };
    this.#causes.set(status + cause, group);
    this.#addTo(group, verdict);
  }

  #addTo(group: Pick<Cause, "count" | "examples">, verdict: FileVerification): void {
    group.count++;
    group.examples.push(verdict);
    group.examples.sort(this.byPlace).splice(EXAMPLES);
  }
}
