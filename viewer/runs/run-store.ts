// The runs that this browser keeps. Each is a description, and its recording in pieces, so that it can grow.

import { openDB, type DBSchema, type IDBPDatabase } from "idb";
import { messageOf } from "../../src/errors.ts";

export interface KeptRun {
  readonly id: string;
  /** For a download. */
  readonly fileName: string;
  readonly simulation: string;
  readonly createdAt: string;
  readonly seconds: number;
  readonly summary: string;
  readonly bytes: number;
  /** False while it is played, and for good if the browser was cut off. */
  readonly isWhole: boolean;
}

interface Stores extends DBSchema {
  runs: { key: string; value: KeptRun };
  pieces: { key: [id: string, offset: number]; value: Uint8Array };
}

export interface Contents {
  readonly run: KeptRun;
  readonly bytes: Uint8Array;
}

const piecesOf = (id: string): IDBKeyRange => IDBKeyRange.bound([id, 0], [id, Infinity]);

async function connect(): Promise<IDBPDatabase<Stores>> {
  return openDB<Stores>("retick", 1, {
    upgrade(database) {
      database.createObjectStore("runs", { keyPath: "id" });
      database.createObjectStore("pieces");
    },
  });
}

export class RunStore {
  readonly #connection = connect();
  readonly #onFailure: (message: string) => void;
  /** What the browser refused. It lasts as long as the page. */
  readonly #held = new Map<string, () => Contents>();
  readonly #downloaded = new Set<string>();
  #database: IDBPDatabase<Stores> | undefined;

  constructor(onFailure: (message: string) => void) {
    this.#onFailure = onFailure;
    // A failure is told when a run is first lost to it.
    this.#connection.then(
      (database) => (this.#database = database),
      () => undefined,
    );
  }

  /** Whether leaving the page would lose a run. */
  get hasUnsaved(): boolean {
    return [...this.#held.keys()].some((id) => !this.#downloaded.has(id));
  }

  /** Gives false if the run's start is gone, as after a delete in another tab. */
  async append(run: KeptRun, offset: number, piece: Uint8Array): Promise<boolean> {
    // A page that is closing gets no later turn, so nothing may be awaited before the commit.
    const transaction = (this.#database ?? (await this.#connection)).transaction(["runs", "pieces"], "readwrite");
    const pieces = transaction.objectStore("pieces");
    const done = Promise.all([
      transaction.done,
      pieces.put(piece, [run.id, offset]),
      pieces.getKey([run.id, 0]),
      transaction.objectStore("runs").put(run),
    ]);
    transaction.commit();
    const [, , start] = await done;
    if (run.isWhole && offset === 0) this.#held.delete(run.id);
    return start !== undefined;
  }

  /** Keeps a run in memory, as the browser will not store it. */
  hold(id: string, contents: () => Contents, cause: unknown): void {
    const isNews = !this.#held.has(id);
    this.#held.set(id, contents);
    const why = messageOf(cause) || (cause as Error).name;
    if (isNews) this.#onFailure(`The browser will not store this run (${why}). Download it before you leave the page.`);
  }

  noteDownload(id: string): void {
    this.#downloaded.add(id);
  }

  /** The newest first. */
  async list(): Promise<KeptRun[]> {
    const stored = await this.#connection.then((database) => database.getAll("runs")).catch((): KeptRun[] => []);
    const held = [...this.#held.values()].map((contents) => contents().run);
    const runs = [...held, ...stored.filter(({ id }) => !this.#held.has(id))];
    return runs.sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
  }

  async read(id: string): Promise<Contents> {
    const held = this.#held.get(id);
    if (held) return held();
    const transaction = (await this.#connection).transaction(["runs", "pieces"]);
    const store = transaction.objectStore("pieces");
    const [run, keys, pieces] = await Promise.all([
      transaction.objectStore("runs").get(id),
      store.getAllKeys(piecesOf(id)),
      store.getAll(piecesOf(id)),
    ]);
    if (!run) throw new Error("That run is not kept in this browser. To share a run, download it.");
    const bytes = new Uint8Array(run.bytes);
    let length = 0;
    for (const [at, [, offset]] of keys.entries()) {
      if (offset > length) break;
      bytes.set(pieces[at], offset);
      length = Math.max(length, offset + pieces[at].length);
    }
    return { run: { ...run, isWhole: run.isWhole && length === run.bytes }, bytes: bytes.subarray(0, length) };
  }

  async remove(id: string): Promise<void> {
    const wasHeld = this.#held.delete(id);
    const database = await (wasHeld ? this.#connection.catch(() => undefined) : this.#connection);
    if (!database) return;
    const transaction = database.transaction(["runs", "pieces"], "readwrite");
    await Promise.all([
      transaction.objectStore("runs").delete(id),
      transaction.objectStore("pieces").delete(piecesOf(id)),
      transaction.done,
    ]);
  }

  /** Undoes `remove`. */
  async putBack(contents: Contents): Promise<void> {
    const { run, bytes } = contents;
    await this.append(run, 0, bytes).catch((cause: unknown) => this.hold(run.id, () => contents, cause));
  }
}
