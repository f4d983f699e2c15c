import { relative, sep } from "node:path";
import { COMPILED_SECTIONS } from "../wasm/compiled-format.ts";
import { customSection, MODULE_HEADER } from "./emit/sections.ts";

const asReported = (key: string, value: unknown): unknown =>
  key === "file" && typeof value === "string" && value !== "" ? relative("", value).replaceAll(sep, "/") : value;

/** Compiled systems that may be published: they name source files as the report does, and not by their whole path. */
export function shareable(sections: Uint8Array): Uint8Array {
  const module = new WebAssembly.Module(Buffer.concat([MODULE_HEADER, sections]));
  const rewritten = Object.values(COMPILED_SECTIONS).map((name) => {
    const content = Buffer.from(WebAssembly.Module.customSections(module, name)[0]);
    const isManifest = name === COMPILED_SECTIONS.manifest;
    return customSection(name, isManifest ? JSON.stringify(JSON.parse(String(content)), asReported) : content);
  });
  return Buffer.concat(rewritten);
}
