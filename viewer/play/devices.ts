import type { Hands } from "retick";
import type { Camera, Point } from "../stage/camera.ts";
import { isTaken } from "../ui/hooks.ts";

/** In `keys`, for the main button of the mouse. */
const POINTER = "Pointer";
const MAIN_BUTTON = { number: 0, bit: 1 };
/** While one button is down, another's press or release comes as a move. */
const POINTER_EVENTS = ["pointerdown", "pointermove", "pointerup"] as const;

/** The keyboard and the pointer. A press too short to meet a tick still counts in the next one. */
export class Devices {
  /** Whether the pointer has moved since the last tick. */
  hasPointed = false;
  readonly #held = new Set<string>();
  readonly #tapped = new Set<string>();
  #pointer: Point | undefined;

  listen(surface: HTMLElement, signal: AbortSignal): void {
    const press = (code: string): void => [this.#held, this.#tapped].forEach((codes) => codes.add(code));
    const point = ({ clientX, clientY, button, buttons, target }: PointerEvent): void => {
      if ((buttons & MAIN_BUTTON.bit) === 0) this.#held.delete(POINTER);
      else if (button === MAIN_BUTTON.number && surface.contains(target as Node)) press(POINTER);
      const { left, top } = surface.getBoundingClientRect();
      this.#pointer = { x: clientX - left, y: clientY - top };
      this.hasPointed = true;
    };
    addEventListener(
      "keydown",
      (event) => isTaken(event) || (event.repeat ? this.#held.add(event.code) : press(event.code)),
      { signal },
    );
    addEventListener("keyup", ({ code }) => this.#held.delete(code), { signal });
    addEventListener("blur", () => this.#held.clear(), { signal });
    for (const type of POINTER_EVENTS) addEventListener(type, point, { signal });
    addEventListener("pointercancel", () => this.#held.delete(POINTER), { signal });
    surface.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  }

  read(camera: Camera): Omit<Hands, "act"> {
    const [keys, pressed] = [new Set([...this.#held, ...this.#tapped]), new Set(this.#tapped)];
    const { x, y } = this.#pointer ? camera.toWorld(this.#pointer) : camera;
    return { keys, pressed, pointer: { x, y, down: keys.delete(POINTER), pressed: pressed.delete(POINTER) } };
  }

  /** Call it after each tick, and while the game stands still. */
  settle(): void {
    this.#tapped.clear();
    this.hasPointed = false;
  }
}
