import { readFileSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { RetickError } from "../../../errors.ts";
import { writing } from "../../files/files.ts";
import { temporary } from "../../files/temporary.ts";

const TOUCH_MS = 2000;
/** Of another machine's lock, whose process cannot be looked for. */
const STALE_MS = 20_000;

/** Tells this process from an earlier one with its id, as in a container that was restarted. */
const STARTED = Math.round(Date.now() - process.uptime() * 1000);

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function isHeld(lock: string): boolean {
  const found = statSync(lock, { throwIfNoEntry: false });
  if (!found) return false;
  const [host, pid, started] = readFileSync(lock, "utf8").split("\n");
  if (host !== hostname()) return Date.now() - found.mtimeMs < STALE_MS;
  return Number(pid) === process.pid ? Math.abs(Number(started) - STARTED) < 100 : isRunning(Number(pid));
}

function take(lock: string): boolean {
  try {
    writeFileSync(lock, [hostname(), process.pid, STARTED].join("\n"), { flag: "wx" });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    if (isHeld(lock)) return false;
    rmSync(lock, { force: true });
    return take(lock);
  }
}

/** Keeps other batches off a file, until the function that it gives is called or the process dies. */
export function lockFile(file: string): () => void {
  const lock = `${file}.lock`;
  if (!writing(lock, () => take(lock))) {
    const remedy = `Wait for it, or name another file. If none is running, delete ${lock}.`;
    throw new RetickError("io", `Another batch is writing ${file}. ${remedy}`);
  }
  const remove = temporary(lock);
  const timer = setInterval(() => utimes(lock, new Date(), new Date(), () => undefined), TOUCH_MS).unref();
  return () => {
    clearInterval(timer);
    remove();
  };
}
