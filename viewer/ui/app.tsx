import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { messageOf } from "../../src/errors.ts";
import { startGame } from "../play/game.ts";
import { MenuScreen } from "../play/menu-screen.tsx";
import { PlayScreen } from "../play/play-screen.tsx";
import type { Program } from "../program.ts";
import { fileOfRun } from "../runs/run-file.ts";
import { RunStore } from "../runs/run-store.ts";
import type { SourceWatch } from "../source-watch.ts";
import type { Stage } from "../stage/stage.ts";
import { openViewer } from "../view/open-viewer.ts";
import { ViewScreen } from "../view/view-screen.tsx";
import { readAddress, writeAddress, type Address } from "./address.ts";
import { steerMenu } from "./gamepad.ts";
import { useAbortable, useFrames, useWindowEvent } from "./hooks.ts";
import { droppedFiles, fetchLinked, linksOf, readChosen } from "./incoming.ts";
import { IconButton } from "./parts.tsx";
import { ShellContext, type Shell } from "./shell.ts";
import { speaker } from "./speaker.ts";

interface Props {
  readonly program: Program;
  readonly stage: Stage;
  readonly watch: SourceWatch;
}

function createShell(parts: Props, show: (screen: VNode) => void, tell: Shell["tell"]): Shell {
  const { program } = parts;
  // With no mark, a reload would open the linked files, and hide the run that was just played.
  const elsewhere: Address = linksOf(program.site).length > 0 ? { menu: "1" } : {};
  const showAt = (address: Address, screen: VNode): void => (writeAddress(address), show(screen));
  return {
    ...parts,
    runs: new RunStore(tell),
    tell,
    showMenu: () => showAt(elsewhere, <MenuScreen />),
    play: (game) => showAt(elsewhere, <PlayScreen game={game} />),
    async view(files, start = {}) {
      const viewer = await openViewer(program, await Promise.all(files));
      const { address } = viewer.files[0];
      showAt(address ? { ...start, ...address } : elsewhere, <ViewScreen viewer={viewer} start={start} />);
    },
  };
}

async function followAddress({ program, runs, view, play, showMenu }: Shell): Promise<void> {
  const address = readAddress();
  const links = linksOf(program.site);
  if (address.play !== undefined) return play(await startGame(program, runs, JSON.parse(address.play)));
  if (address.run !== undefined) return view([fileOfRun(program.site, runs, address.run)], address);
  return links.length > 0 && address.menu === undefined ? view(links.map(fetchLinked), address) : showMenu();
}

export function App(props: Props): VNode {
  const [screen, setScreen] = useState(<p class="notice">Loading…</p>);
  const [message, setMessage] = useState<string>();
  /** Whether the screen has changed since the last first click. */
  const isNew = useRef(false);

  const shell = useMemo(() => {
    let screens = 0;
    const show = (next: VNode): void => {
      isNew.current = true;
      setMessage(undefined);
      setScreen(
        <div class="screen" key={screens++}>
          {next}
        </div>,
      );
    };
    return createShell(props, show, (error) => setMessage(messageOf(error)));
  }, []);
  const { tell } = shell;

  useEffect(() => {
    props.watch.onProblem = setMessage;
    followAddress(shell).catch((error: unknown) => {
      const address = readAddress();
      shell.showMenu();
      // A reload is to try again.
      writeAddress({ ...address, play: undefined });
      tell(error);
    });
  }, []);
  // The second half of a double click must not press what has come under the pointer.
  useAbortable((signal) => {
    const screenClick = (event: MouseEvent): void => {
      if (event.detail === 1) isNew.current = false;
      else if (event.detail > 1 && isNew.current) event.stopPropagation();
    };
    addEventListener("click", screenClick, { capture: true, signal });
  }, []);
  useFrames(() => (steerMenu(), false));
  useWindowEvent("pointerup", () => speaker.wake());
  useWindowEvent("keyup", () => navigator.userActivation?.hasBeenActive !== false && speaker.wake());
  useWindowEvent("error", (event) => tell(event.message));
  useWindowEvent("beforeunload", (event) => shell.runs.hasUnsaved && event.preventDefault());
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", async (event) => {
    event.preventDefault();
    try {
      const files = event.dataTransfer ? droppedFiles(event.dataTransfer) : [];
      if (files.length > 0) await shell.view(files.map(readChosen));
    } catch (error) {
      tell(error);
    }
  });

  return (
    <ShellContext.Provider value={shell}>
      {screen}
      {message !== undefined && (
        <div class="message" role="alert">
          <p>{message}</p>
          <IconButton icon="close" label="Close" onClick={() => setMessage(undefined)} />
        </div>
      )}
    </ShellContext.Provider>
  );
}
