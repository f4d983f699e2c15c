// Recordings that come from the address, the server or the user's disk.

import { checkLimit, DEFAULT_LIMITS } from "../../src/replay/format/limits.ts";
import type { Site } from "../../src/node/serve/site.ts";
import { fetchNamed, fetchPart } from "../host.ts";
import { cannotOpen, type RecordingFile } from "./download.ts";

export interface Link {
  readonly name: string;
  fetch(): Promise<Uint8Array>;
}

/** Those that the address names, as on a static host, or else those that the server was given. */
export function linksOf({ recordings }: Site): Link[] {
  const named = new URLSearchParams(location.search).getAll("file");
  return named.length > 0
    ? named.map((path) => ({ name: path.replace(/.*\//, ""), fetch: () => fetchNamed(path) }))
    : recordings.map(({ name, url }) => ({ name, fetch: () => fetchPart(url, name) }));
}

export const fetchLinked = async ({ name, fetch }: Link): Promise<RecordingFile> => ({
  name,
  bytes: await fetch(),
  address: {},
});

export async function readChosen(file: File): Promise<RecordingFile> {
  try {
    checkLimit(DEFAULT_LIMITS, "fileBytes", file.size);
    return { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
  } catch (cause) {
    throw cannotOpen(file.name, cause);
  }
}

/** Call it while the drop is being handled, which is as long as the browser tells folders from files. */
export function droppedFiles({ items, files }: DataTransfer): File[] {
  const folder = [...items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
  if (!folder) return [...files];
  const remedy = "Drop one of its recordings, or two to compare. `retick verify FOLDER` checks them all.";
  throw new Error(`${folder.name} is a folder. ${remedy}`);
}
