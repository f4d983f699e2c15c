import { open, stat } from "node:fs/promises";
import { resolveLimits } from "../../replay/format/limits.ts";
import { isSave, OPENING_BYTES } from "../../saves/recognise.ts";
import { loadSave, save, saveAsJson, type LoadSaveOptions } from "../../saves/save.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { aboutFile, checkWritable, readInput, writeAtomically, type WriteOptions } from "./files.ts";

async function holdsSave(file: string): Promise<boolean> {
  if (!(await stat(file).catch(() => undefined))?.isFile()) return false;
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(OPENING_BYTES)).finally(() => handle.close());
  return isSave(buffer);
}

/** An earlier save may be replaced, and any other file only with `overwrite`. */
export async function checkSaveTarget(file: string, { overwrite }: WriteOptions = {}): Promise<WriteOptions> {
  const options = { overwrite: overwrite ?? (await holdsSave(file).catch(() => false)) };
  checkWritable(file, options);
  return options;
}

/** Writes JSON if the name ends in .json, and otherwise the binary form. The file is never seen half written. */
export async function writeSaveFile<S extends SimulationShape>(
  session: Session<S>,
  file: string,
  options: WriteOptions = {},
): Promise<void> {
  const bytes = /\.json$/i.test(file) ? Buffer.from(saveAsJson(session)) : save(session);
  await writeAtomically(file, await checkSaveTarget(file, options), (sink) => sink.write(bytes));
}

export async function loadSaveFile<S extends SimulationShape>(
  simulation: Simulation<S>,
  file: string,
  options: LoadSaveOptions = {},
): Promise<Session<S>> {
  const bytes = await readInput(file, "The save", resolveLimits(options.limits).fileBytes);
  return aboutFile(file, () => loadSave(simulation, bytes, options));
}
