import { rmSync } from "node:fs";

const paths = new Set<string>();

function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
  paths.delete(path);
  if (paths.size === 0) process.off("exit", removeAll);
}

const removeAll = (): void => paths.forEach(remove);

/** Gives the function that removes a file or folder. If the process exits first, it is removed then. */
export function temporary(path: string): () => void {
  if (paths.size === 0) process.on("exit", removeAll);
  paths.add(path);
  return () => remove(path);
}
