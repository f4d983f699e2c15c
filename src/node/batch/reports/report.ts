import { createHash } from "node:crypto";
import { appendFileSync, createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { checkWritable, isSmall, writeAtomically, writing } from "../../files/files.ts";
import { sidecarOf, type FileVerification } from "../../files/recordings.ts";
import { formatOf, jsonLine, jsonLines, type ReportFormat } from "./formats.ts";
import { Journal, type Heading, type VerdictEntry } from "./journal.ts";

export interface ReportPlan extends Heading {
  readonly file: string;
  readonly recordings: readonly string[];
  readonly sidecar: boolean | undefined;
  readonly tidy: boolean | undefined;
  readonly limits: string;
  readonly maxBytes: number;
}

export const journalOf = (report: string): string => `${report}.journal`;
const WRITE_CHARACTERS = 1 << 16;

/** A file with a journal beside it is an earlier report, and may be replaced unasked. */
export function checkReport(file: string, { overwrite, tidy }: { overwrite?: boolean; tidy?: boolean }): void {
  formatOf(file, tidy);
  checkWritable(file, { overwrite: overwrite || existsSync(journalOf(file)) });
}

/** A batch's report, and the journal beside it from which it is written and resumed. */
export class Report {
  readonly #plan: ReportPlan;
  readonly #format: ReportFormat;
  readonly #journal: Journal<VerdictEntry>;
  /** The recordings whose entries in the journal hold for this batch. */
  readonly #settled = new Set<string>();

  constructor(plan: ReportPlan) {
    this.#plan = plan;
    this.#format = formatOf(plan.file, plan.tidy);
    this.#journal = new Journal(journalOf(plan.file), ({ verdict }) => verdict?.file);
  }

  restart(): void {
    const { simulation, checks } = this.#plan;
    this.#journal.restart({ simulation, checks });
  }

  /** Keeps each earlier verdict that still holds. Gives what the user should know of it. */
  async resume(signal: AbortSignal | undefined): Promise<string> {
    const { file, recordings, simulation, checks, limits } = this.#plan;
    const earlier = await this.#journal.load();
    if (earlier?.simulation !== simulation || earlier.checks !== checks) {
      this.restart();
      if (!earlier) return `There is no earlier run of ${file} to resume, so this one starts from the beginning.`;
      const what = earlier.simulation === simulation ? "The options have" : "The simulation has";
      return `${what} changed since ${file} was begun, so every recording is verified again.`;
    }
    let changed = 0;
    for (const recording of recordings) {
      // Small files are read without a pause, in which Ctrl-C would be heard.
      await setImmediate(undefined);
      signal?.throwIfAborted();
      const entry = this.#journal.get(recording);
      if (!entry?.digest) continue;
      const mayPassNow = entry.limits !== limits && ["failed", "rejected"].includes(entry.verdict.status);
      if (entry.digest !== (await this.#digestOf(recording))) changed++;
      else if (!mayPassNow) this.#settled.add(recording);
    }
    const again = changed > 0 ? `, and ${changed} that changed will be verified again` : "";
    return `Resuming ${file}: ${this.#settled.size} of ${recordings.length} recordings are done${again}.`;
  }

  has(recording: string): boolean {
    return this.#settled.has(recording);
  }

  /** In the order of the recordings. */
  *verdicts(): Generator<FileVerification> {
    for (const recording of this.#plan.recordings) {
      const entry = this.has(recording) && this.#journal.get(recording);
      if (entry) yield entry.verdict;
    }
  }

  /** Gives the function that notes a verdict. The bytes are read first, so a file that changes meanwhile is redone. */
  async begin(recording: string): Promise<(verdict: FileVerification) => void> {
    const { file, limits } = this.#plan;
    const digest = await this.#digestOf(recording);
    return (verdict) => {
      this.#journal.add({ digest, limits, verdict });
      this.#settled.add(recording);
      if (this.#format === jsonLines) writing(file, () => appendFileSync(file, jsonLine(verdict)));
    };
  }

  /** Replaces the report with all that is known so far. */
  write(): Promise<void> {
    return writeAtomically(this.#plan.file, { overwrite: true }, async (sink) => {
      let pending = "";
      for await (const text of this.#format(() => this.verdicts())) {
        if ((pending += text).length < WRITE_CHARACTERS) continue;
        sink.write(Buffer.from(pending));
        pending = "";
      }
      sink.write(Buffer.from(pending));
    });
  }

  close(): void {
    this.#journal.close();
  }

  /** Null for what cannot be read, is too large to verify, or can be read only once. */
  async #digestOf(recording: string): Promise<string | null> {
    const hash = createHash("sha256");
    try {
      for (const file of this.#plan.sidecar ? [recording, sidecarOf(recording)] : [recording]) {
        const found = statSync(file);
        if (!found.isFile() || found.size > this.#plan.maxBytes) return null;
        for await (const chunk of isSmall(found) ? [readFileSync(file)] : createReadStream(file)) hash.update(chunk);
      }
    } catch {
      return null;
    }
    return hash.digest("base64");
  }
}
