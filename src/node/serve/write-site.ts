import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { writeFolder, type WriteOptions } from "../files/files.ts";
import type { GatheredSite } from "./gather-site.ts";
import { HASHED_NAME } from "./site-files.ts";
import { SITE_FILE, type Site } from "./site.ts";

/** The files of an earlier site in the folder, as far as its site.json tells. */
async function writtenBefore(folder: string): Promise<string[]> {
  try {
    const { written = [] }: Site = JSON.parse(await readFile(join(folder, SITE_FILE), "utf8"));
    return written.filter((name) => HASHED_NAME.test(name));
  } catch {
    return [];
  }
}

/** Waits for what is still being built, and gives the files' names. What only the site before needed is removed. */
export async function writeSite(folder: string, gathered: GatheredSite, options: WriteOptions): Promise<string[]> {
  await Promise.all(gathered.now().files.values());
  const { site, files } = gathered.now();
  const finished = new Map([...files].flatMap(([name, bytes]) => (bytes instanceof Promise ? [] : [[name, bytes]])));
  const before = await writtenBefore(folder);
  // It goes last, so that a host never names a file that is not there yet.
  finished.set(SITE_FILE, Buffer.from(JSON.stringify({ ...site, written: [...finished.keys()] })));
  await writeFolder(folder, finished, options);
  for (const name of before) if (!finished.has(name)) await rm(join(folder, name), { force: true });
  return [...finished.keys()];
}
