import { mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";

export async function write(path: string, contents: string | Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, contents);
}
