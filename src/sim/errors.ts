import { messageOf, RetickError } from "../errors.ts";

/** A simulation's code threw, or its kernel trapped. The session refuses to tick until it is restored or reset. */
export class SystemError extends RetickError {
  override readonly name: string = "SystemError";
  readonly tick: number;
  /** A system's name, or `setup`, `done` or `action:TYPE`. */
  readonly system: string;

  constructor(tick: number, system: string, cause: unknown) {
    const what = cause instanceof WebAssembly.RuntimeError ? "'s kernel trapped" : " failed";
    super("system", `At tick ${tick}, the system "${system}"${what}: ${messageOf(cause)}`, { cause });
    this.tick = tick;
    this.system = system;
  }

  /** @internal The file and line in the simulation's own code. It is no part of the message, which recordings keep. */
  get place(): string | undefined {
    // As text, since a bundler takes `new URL(…, import.meta.url)` for a file to pack.
    const engine = import.meta.url.replace(/^file:\/\/|sim\/[^/]*$/g, "");
    const frames =
      (this.cause as Error | undefined)?.stack?.matchAll(/^\s+at (?:.* \()?(?:file:\/\/)?(.+:\d+):\d+\)?$/gm) ?? [];
    const own = [...frames].find(([, place]) => !/^node:|node_modules/.test(place) && !place.includes(engine));
    return own?.[1];
  }
}

/** An action that was accepted when it was logged is rejected on replay: the runs have already diverged. */
export class ActionRejectedError extends RetickError {
  override readonly name: string = "ActionRejectedError";
  readonly tick: number;
  readonly reason: string;

  constructor(tick: number, type: string, player: number, reason: string) {
    super("action", `At tick ${tick}, player ${player}'s logged action "${type}" was rejected: ${reason}`);
    this.tick = tick;
    this.reason = reason;
  }
}
