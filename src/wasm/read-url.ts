/** Node's `fetch` has no `file:` scheme. Asking for the built-in at run time keeps it out of browser bundles. */
export async function readUrl(address: URL | string): Promise<Uint8Array> {
  const files = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  const text = String(address);
  if (files && !/^(https?|data|blob):/.test(text))
    return files.readFile(text.startsWith("file:") ? new URL(text) : text);
  // The dev servers of Vite 6 and 7 move this package's code, and leave its files. They say where those are if asked.
  const [, base, file] = /^(.*?\/)(?:@fs\/.*)?node_modules\/(wasm\/[\w-]+\.wasm)$/.exec(text) ?? [];
  const moved =
    file && (await import(/* @vite-ignore */ /* webpackIgnore: true */ `${base}@id/retick/${file}?import&url`));
  const response = await fetch(moved ? moved.default : address);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
