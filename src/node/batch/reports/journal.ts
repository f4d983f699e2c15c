import { closeSync, createReadStream, fstatSync, ftruncateSync, mkdirSync } from "node:fs";
import { openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { writing } from "../../files/files.ts";
import type { FileVerification } from "../../files/recordings.ts";
import { isObject } from "../../../replay/format/json.ts";
import { decodeExact, encodeExact } from "../exact-json.ts";
import { lockFile } from "./lock.ts";

/** What all of a journal's verdicts depend on. */
export interface Heading {
  readonly simulation: string;
  readonly checks: string;
}

export interface VerdictEntry {
  /** Of the recording's bytes. Null if they could not be read. */
  readonly digest: string | null;
  /** The limits on time and memory that it ran under. */
  readonly limits: string;
  readonly verdict: FileVerification;
}

function parse<Entry>(line: string): Partial<Heading & Entry> {
  try {
    const value = decodeExact(line);
    return (isObject(value) ? value : {}) as Partial<Heading & Entry>;
  } catch {
    return {} as Partial<Heading & Entry>;
  }
}

/** Entries on disk, a line each, written before anyone hears of them. Only their places are kept in memory. */
export class Journal<Entry extends object> {
  readonly #keyOf: (entry: Partial<Entry>) => string | undefined;
  readonly #file: string;
  readonly #descriptor: number;
  readonly #unlock: () => void;
  readonly #places = new Map<string, readonly [start: number, length: number]>();
  #size = 0;

  /** `keyOf` names what an entry is about, and gives nothing for a line that is no entry. */
  constructor(file: string, keyOf: (entry: Partial<Entry>) => string | undefined) {
    this.#keyOf = keyOf;
    this.#file = file;
    writing(file, () => mkdirSync(dirname(file), { recursive: true }));
    this.#unlock = lockFile(file);
    try {
      this.#descriptor = writing(file, () => openSync(file, "a+"));
    } catch (error) {
      this.#unlock();
      throw error;
    }
  }

  /** Takes in what is there, up to the first line that is cut or damaged. Gives its heading, if it has one. */
  async load(): Promise<Partial<Heading> | undefined> {
    const { size } = fstatSync(this.#descriptor);
    const input = createReadStream(this.#file);
    let heading: Partial<Heading> | undefined;
    for await (const line of createInterface({ input })) {
      const [record, length] = [parse<Entry>(line), Buffer.byteLength(line) + 1];
      const key = this.#keyOf(record);
      if (this.#size + length > size || typeof (heading ? key : record.simulation) !== "string") break;
      if (key === undefined) heading = record;
      else this.#places.set(key, [this.#size, length]);
      this.#size += length;
    }
    input.destroy();
    writing(this.#file, () => ftruncateSync(this.#descriptor, this.#size));
    return heading;
  }

  restart(heading: Heading): void {
    this.#places.clear();
    this.#size = 0;
    writing(this.#file, () => ftruncateSync(this.#descriptor, 0));
    this.#append(heading);
  }

  add(entry: Entry): void {
    const start = this.#size;
    this.#append(entry);
    this.#places.set(this.#keyOf(entry) as string, [start, this.#size - start]);
  }

  /** The latest entry with a key. */
  get(key: string): Entry | undefined {
    const [start, length] = this.#places.get(key) ?? [];
    if (start === undefined || length === undefined) return undefined;
    const line = Buffer.allocUnsafe(length);
    readSync(this.#descriptor, line, 0, length, start);
    return decodeExact(line.toString());
  }

  close(): void {
    closeSync(this.#descriptor);
    this.#unlock();
  }

  #append(record: object): void {
    const line = Buffer.from(`${encodeExact(record)}\n`);
    writing(this.#file, () => writeFileSync(this.#descriptor, line));
    this.#size += line.length;
  }
}
