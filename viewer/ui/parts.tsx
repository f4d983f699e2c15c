// Small pieces that several screens use.

import type { ComponentChildren, VNode } from "preact";
import { useRef } from "preact/hooks";
import { useRefresh, useWindowEvent, isTaken } from "./hooks.ts";
import { readChosen } from "./incoming.ts";
import { useShell } from "./shell.ts";
import { speaker } from "./speaker.ts";

/** Each is a path to stroke in a square of 24. */
export const ICONS = {
  play: "M8 5l11 7-11 7z",
  pause: "M8 5v14M16 5v14",
  back: "M15 6l-6 6 6 6",
  forward: "M9 6l6 6-6 6",
  start: "M6 6v12M18 6l-8 6 8 6z",
  end: "M18 6v12M6 6l8 6-8 6z",
  loop: "M4 12V9a2 2 0 0 1 2-2h13l-3-3M20 12v3a2 2 0 0 1-2 2H5l3 3",
  fit: "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5",
  follow: "M12 3v4M12 17v4M3 12h4M17 12h4M12 6a6 6 0 1 0 .01 0",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M18.5 6a8 8 0 0 1 0 12",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 9l5 6M21 9l-5 6",
};

export function Icon({ path }: { path: string }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

interface IconButtonProps {
  readonly icon: keyof typeof ICONS;
  readonly label: string;
  readonly isOn?: boolean;
  readonly disabled?: boolean;
  readonly onClick: () => void;
}

export function IconButton({ icon, label, isOn, disabled, onClick }: IconButtonProps): VNode {
  return (
    <button
      class="square"
      title={label}
      aria-label={label}
      aria-pressed={isOn}
      disabled={disabled}
      onClick={() => onClick()}
    >
      <Icon path={ICONS[icon]} />
    </button>
  );
}

export function SoundButton(): VNode {
  const refresh = useRefresh();
  const toggle = (): void => {
    speaker.isMuted = !speaker.isMuted;
    refresh();
  };
  useWindowEvent("keydown", (event) => event.code === "KeyM" && !isTaken(event) && toggle());
  return (
    <IconButton
      icon={speaker.isMuted ? "muted" : "sound"}
      label={speaker.isMuted ? "Unmute" : "Mute"}
      onClick={toggle}
    />
  );
}

export function OpenButton({ children }: { children: ComponentChildren }): VNode {
  const { view, tell } = useShell();
  const picker = useRef<HTMLInputElement>(null);
  const open = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    if (currentTarget.files?.length) view([...currentTarget.files].map(readChosen)).catch(tell);
    currentTarget.value = "";
  };
  return (
    <>
      <button onClick={() => picker.current?.click()}>{children}</button>
      <input ref={picker} type="file" accept=".rtk" multiple hidden onChange={open} />
    </>
  );
}

export function StageSlot(): VNode {
  const { element } = useShell().stage;
  return <div class="stage-slot" ref={(slot) => void (slot && element.parentNode !== slot && slot.append(element))} />;
}

export type Fact = readonly [name: string, value: ComponentChildren];

export function Facts({ facts, look = "facts" }: { facts: readonly Fact[]; look?: string }): VNode {
  return (
    <dl class={look}>
      {facts.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Meter({ share, label, look = "" }: { share: number; label: string; look?: string }): VNode {
  const percent = Math.min(100, Math.max(0, share * 100 || 0));
  return (
    <div class={`meter ${look}`} role="meter" aria-label={label} aria-valuenow={Math.round(percent)}>
      <div style={{ width: `${percent}%` }} />
    </div>
  );
}
