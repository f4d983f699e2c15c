import { Fragment, type VNode } from "preact";
import { useState } from "preact/hooks";
import { BACKENDS } from "../../src/sim/simulation.ts";
import { writeAddress } from "../ui/address.ts";
import { download } from "../ui/download.ts";
import { useAbortable } from "../ui/hooks.ts";
import { OpenButton } from "../ui/parts.tsx";
import { useShell } from "../ui/shell.ts";
import type { Desk } from "./desk.ts";
import { addressOf } from "./playhead-address.ts";
import { standingOf } from "./standing.ts";
import { takeOver } from "./take-over.ts";

function TakeOverButton({ desk: { viewer } }: { desk: Desk }): VNode {
  const { runs, play, tell } = useShell();
  const [progress, setProgress] = useState<number>();
  const isBusy = progress !== undefined;
  useAbortable(
    (signal) => {
      if (!isBusy) return;
      viewer.setPlaying(false);
      void takeOver(viewer, runs, signal, setProgress)
        .then((game) => game && play(game), tell)
        .finally(() => signal.aborted || setProgress(undefined));
    },
    [isBusy],
  );
  return (
    <button
      class="primary"
      disabled={!isBusy && (viewer.session.done || viewer.failure !== undefined)}
      // The second half of a double click is no wish to cancel.
      onClick={({ detail }) => detail > 1 || setProgress(isBusy ? undefined : 0)}
    >
      {isBusy ? `Cancel (${Math.round(progress * 100)}%)` : "Take over"}
    </button>
  );
}

function Files({ desk }: { desk: Desk }): VNode {
  const { sides, comparison } = desk.viewer;
  const hasBuilds = comparison.against === "builds" || comparison.against === "inputs";
  return (
    <>
      {sides.map(({ file, build }, side) => {
        const { look, text, reason } = standingOf(desk, side);
        const name = hasBuilds ? `${file.name} on ${build}` : file.name;
        return (
          <Fragment key={side}>
            {side === 0 ? <h1>{name}</h1> : <span class="versus other">against {name}</span>}
            <span class={`status ${look}`} role="status" aria-label={`Status of ${file.name}`} title={reason}>
              {text}
            </span>
          </Fragment>
        );
      })}
      {comparison.against === "inputs" && <span class="versus other">against {comparison.sides[1].build}</span>}
    </>
  );
}

export function TopBar({ desk }: { desk: Desk }): VNode {
  const { viewer, act } = desk;
  const { files, session, log } = viewer;
  const { runs, showMenu, tell } = useShell();
  const { address } = files[0];
  const link = async (): Promise<void> => {
    writeAddress({ ...addressOf(viewer), tick: String(viewer.tick) });
    const isCopied = await navigator.clipboard?.writeText(location.href).then(
      () => true,
      () => false,
    );
    tell(`${isCopied ? "Copied" : "The link is"} ${location.href}`);
  };
  return (
    <header class="top-bar">
      <button class="brand" title="Menu" aria-label="Menu" onClick={showMenu}>
        retick
      </button>
      <Files desk={desk} />
      <div class="row tools">
        <div class="group" role="group" aria-label="Backend">
          {BACKENDS.map((backend) => (
            <button
              key={backend}
              aria-pressed={backend === session.backend}
              onClick={() => act(() => ((session.backend = backend), log.clear()))}
            >
              {backend}
            </button>
          ))}
        </div>
        {address && address.run === undefined ? (
          <button onClick={link}>Copy link</button>
        ) : (
          <button onClick={() => download(files[0], runs)}>Download</button>
        )}
        <OpenButton>Open</OpenButton>
        <TakeOverButton desk={desk} />
      </div>
    </header>
  );
}
