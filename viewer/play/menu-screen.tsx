import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { arena } from "retick/arena";
import { flattenSettings } from "../../src/ecs/schema/settings.ts";
import { messageOf } from "../../src/errors.ts";
import { Backdrop } from "../arena/backdrop.tsx";
import { ControlsHint } from "../arena/controls-hint.tsx";
import { ModeChoice } from "../arena/mode-choice.tsx";
import { RunList } from "../runs/run-list.tsx";
import { valueText } from "../ui/format.ts";
import { fetchLinked, linksOf } from "../ui/incoming.ts";
import { Facts, OpenButton } from "../ui/parts.tsx";
import { useShell } from "../ui/shell.ts";
import { startGame, type Settings } from "./game.ts";

function SettingsForm({ onStart }: { onStart: (settings: Settings) => void }): VNode {
  const { program, tell } = useShell();
  const { default: definition, controls } = program.module;
  const [text, setText] = useState("{}");
  const starter = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => starter.current?.focus({ preventScroll: true }), []);
  const fields = flattenSettings(definition.schema.settings);
  const start = (): void => {
    try {
      onStart(JSON.parse(text));
    } catch (error) {
      tell(`The settings are not valid JSON: ${messageOf(error)}`);
    }
  };
  return (
    <section class="card">
      {fields.length > 0 && (
        <>
          <Facts
            facts={fields.map(([path, { initial }]) => [
              path,
              initial === undefined ? "no default" : valueText(initial),
            ])}
          />
          <label>
            Settings to change, as JSON
            <textarea value={text} spellcheck={false} onInput={({ currentTarget }) => setText(currentTarget.value)} />
          </label>
        </>
      )}
      <p>
        {controls
          ? "You are player 0."
          : definition.behaviour.bot
            ? "The simulation's bot plays."
            : "All inputs are neutral."}
      </p>
      <button ref={starter} class="primary" onClick={start}>
        Start
      </button>
    </section>
  );
}

export function MenuScreen(): VNode {
  const { program, runs, play, view, tell } = useShell();
  const { id } = program.module.default;
  const isArena = id === arena.id;
  const links = linksOf(program.site);
  const start = (settings: Settings): void => void startGame(program, runs, settings).then(play, tell);
  return (
    <main class="menu" data-menu>
      {isArena && <Backdrop />}
      <div class="menu-content">
        <header>
          <p class="brand">retick</p>
          <h1>{isArena ? "Arena" : id}</h1>
          <p>Every game is recorded, and replays to the bit.</p>
        </header>
        {isArena ? <ModeChoice onStart={start} /> : <SettingsForm onStart={start} />}
        <RunList />
        <footer>
          <div class="row">
            {links.length > 0 && (
              <button onClick={() => view(links.map(fetchLinked)).catch(tell)}>
                View {links.map(({ name }) => name).join(" and ")}
              </button>
            )}
            <OpenButton>Open a recording</OpenButton>
            <span class="faint">or drop one here, or two to compare them.</span>
          </div>
          {isArena && <ControlsHint />}
        </footer>
      </div>
    </main>
  );
}
