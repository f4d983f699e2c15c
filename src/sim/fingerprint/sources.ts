// A module lists the files that it was built from, so that an edit is noticed where they are at hand.

import CRC32 from "crc-32";
import { strFromU8 } from "fflate";

export const SOURCES_SECTIONS = { kernels: "retick.sources", systems: "retick.system-sources" };

export interface Sources {
  /** The module's own file name. A copy under another name is a build that was kept on purpose. */
  readonly module: string;
  /** Checksums, by URL from the module. */
  readonly files: Readonly<Record<string, number>>;
}

type Part = keyof typeof SOURCES_SECTIONS;

const STRING_OR_FILLER = /("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\])*`)|(?:\/\/.*|\/\*[^]*?\*\/|\s)+/g;

/**
 * A checkout may change line ends. In a kernel's source comments and spacing do not count either. In a system's they
 * do: it may hold regular expressions, which only a parser tells from comments, and its report names lines.
 */
export function sourceChecksum(text: string, part: Part): number {
  const unix = text.replaceAll("\r", "");
  return CRC32.str(part === "kernels" ? unix.replace(STRING_OR_FILLER, (_, string = " ") => string).trim() : unix);
}

export function sourcesIn(module: WebAssembly.Module, part: Part): Sources | undefined {
  const [section] = WebAssembly.Module.customSections(module, SOURCES_SECTIONS[part]);
  return section && JSON.parse(strFromU8(new Uint8Array(section)));
}

/** The names of the module's source files that have changed since it was built. Only Node can tell. */
export function changedSources(module: WebAssembly.Module, part: Part, address: URL | string): string[] {
  const [fs, urls] = [
    globalThis.process?.getBuiltinModule?.("node:fs"),
    globalThis.process?.getBuiltinModule?.("node:url"),
  ];
  const sources = sourcesIn(module, part);
  if (!fs || !urls || !sources) return [];
  const url = /^[a-z]{2,}:/.test(String(address)) ? new URL(address) : urls.pathToFileURL(String(address));
  if (url.protocol !== "file:" || !url.pathname.endsWith(`/${sources.module}`)) return [];
  return Object.entries(sources.files).flatMap(([name, checksum]) => {
    const file = new URL(name, url);
    return fs.existsSync(file) && sourceChecksum(fs.readFileSync(file, "utf8"), part) !== checksum
      ? decodeURI(name)
      : [];
  });
}
