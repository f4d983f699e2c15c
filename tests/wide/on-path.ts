import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The first of some programs that is installed. The first name is Debian's. */
export function onPath(names) {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = places.find((place) => existsSync(place));
  if (!found) throw new Error(`These tests need ${names[0]} on PATH. On Debian: apt-get install ${names[0]}.`);
  return found;
}
