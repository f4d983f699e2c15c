import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

/** As long as the veil takes to appear. */
const ARMED_AFTER_MS = 450;

/** It takes the keyboard's focus. `data-menu` lets a gamepad move among its buttons. */
export function Dialog({ title, children }: { title: string; children: ComponentChildren }): VNode {
  const section = useRef<HTMLElement>(null);
  const space = useRef({ shownAt: performance.now(), isMeant: false }).current;
  useLayoutEffect(() => section.current?.querySelector("button")?.focus({ preventScroll: true }), []);
  // Space also fires, and someone who is still firing must not choose by accident.
  const screenSpace = (event: KeyboardEvent): void => {
    if (event.code !== "Space") return;
    if (event.type === "keydown" && !event.repeat) space.isMeant = performance.now() - space.shownAt > ARMED_AFTER_MS;
    if (!space.isMeant) event.preventDefault();
  };
  return (
    <div class="veil">
      <section
        ref={section}
        class="dialog"
        role="dialog"
        aria-label={title}
        data-menu
        onKeyDown={screenSpace}
        onKeyUp={screenSpace}
      >
        <h1>{title}</h1>
        {children}
      </section>
    </div>
  );
}
