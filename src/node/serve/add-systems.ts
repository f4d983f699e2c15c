import { MODULE_HEADER } from "../../compiler/emit/sections.ts";
import { compilePortable, notCompiledText } from "../bundlers/compile-portable.ts";
import type { Files } from "./gather-site.ts";
import type { Site } from "./site.ts";

const ADDRESS = "systems.wasm";

export const describeSite = (files: Files, site: Site): Files =>
  files.set("site.json", Buffer.from(JSON.stringify(site)));

/** Starts to compile a user's systems. A page that is opened meanwhile runs without them, and asks for them. */
export function addSystems(files: Files, site: Site, file: string, onNotice: (text: string) => void): Files {
  const building = compilePortable(file).then((built) => {
    describeSite(files, { ...site, systems: { url: ADDRESS, isReady: true } });
    if ("sections" in built) return Buffer.concat([MODULE_HEADER, built.sections]);
    onNotice(notCompiledText(file, built.problem));
    return MODULE_HEADER;
  });
  return describeSite(files.set(ADDRESS, building), { ...site, systems: { url: ADDRESS, isReady: false } });
}
