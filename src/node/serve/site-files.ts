import { createHash } from "node:crypto";

/** Contents by address. A promise is a file that is still being built. */
export type Files = Map<string, Uint8Array | Promise<Uint8Array>>;

/** What `hashedName` makes, and esbuild too. */
export const HASHED_NAME = /^(\w+\/)?[\w.-]+-([0-9a-f]{16}|[0-9A-Z]{8})(\.\w+)?$/;

/** No cache can give one content under another's name. */
export function hashedName(name: string, bytes: Uint8Array): string {
  const digest = createHash("sha256").update(bytes).digest("hex").slice(0, 16);
  return name.replace(/(\.\w+)?$/, `-${digest}$&`);
}

/** Gives the address. */
export function addFile(files: Files, name: string, bytes: Uint8Array): string {
  const address = hashedName(name, bytes);
  files.set(address, bytes);
  return address;
}
