import { count, warn } from "./output.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 200;
/** Where there is no terminal, a log gets a line now and then. */
const LOG_MS = 10_000;

function clockTime(seconds: number): string {
  const whole = Math.ceil(seconds);
  const parts = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60].slice(whole < 3600 ? 1 : 0);
  return parts.map((part, index) => String(part).padStart(index === 0 ? 1 : 2, "0")).join(":");
}

/** `earlier` of the files done took none of the `seconds`. */
export function progressLine(done: number, total: number, earlier: number, seconds: number): string {
  const filled = Math.floor((done / total) * BAR_WIDTH);
  const bar = `[${"#".repeat(filled).padEnd(BAR_WIDTH, "-")}] ${count(done)}/${count(total)}`;
  const rate = (done - earlier) / seconds;
  if (!(rate > 0)) return bar;
  return `${bar}  ${rate < 100 ? rate.toFixed(1) : count(rate)}/s  ${clockTime((total - done) / rate)} left`;
}

/** A bar on standard error, from `start` until `stop`. */
export class Progress {
  done = 0;
  #timer: NodeJS.Timeout | undefined;
  #isShown = false;

  start(total: number, earlier = 0): void {
    const { stderr } = process;
    const started = performance.now();
    const draw = (): void => {
      const line = progressLine(this.done, total, earlier, (performance.now() - started) / 1000);
      stderr.write(stderr.isTTY ? `\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K` : `${line}\n`);
      this.#isShown = stderr.isTTY;
    };
    if (total > 1) this.#timer = setInterval(draw, stderr.isTTY ? REDRAW_MS : LOG_MS).unref();
  }

  /** Puts a message where the bar was. */
  tell(message: string): void {
    this.#clear();
    warn(message);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#clear();
  }

  #clear(): void {
    if (this.#isShown) process.stderr.write("\r\x1b[K");
    this.#isShown = false;
  }
}
