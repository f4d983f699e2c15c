import { Bytes } from "./bytes.ts";

/** A module with nothing in it. */
export const MODULE_HEADER = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

export function customSection(name: string, content: string | Uint8Array): Uint8Array {
  const body = Buffer.concat([Uint8Array.from(new Bytes().name(name).values), Buffer.from(content)]);
  return Buffer.concat([Uint8Array.from(new Bytes().byte(0).unsigned(body.length).values), body]);
}
