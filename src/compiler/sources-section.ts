import { dirname, relative, sep } from "node:path";
import { sourceChecksum, SOURCES_SECTIONS, type Sources } from "../sim/fingerprint/sources.ts";
import { customSection } from "./emit/sections.ts";

/** `texts` are by path. */
export function sourcesSection(
  part: keyof typeof SOURCES_SECTIONS,
  texts: ReadonlyMap<string, string>,
  module: string,
): Uint8Array {
  const urlOf = (path: string): string => encodeURI(relative(dirname(module), path).replaceAll(sep, "/"));
  const files = [...texts].map(([path, text]) => [urlOf(path), sourceChecksum(text, part)]);
  const sources: Sources = { module: urlOf(module), files: Object.fromEntries(files.sort()) };
  return customSection(SOURCES_SECTIONS[part], JSON.stringify(sources));
}
