import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { download } from "../ui/download.ts";
import { clockTime } from "../ui/format.ts";
import { useWindowEvent } from "../ui/hooks.ts";
import { useShell } from "../ui/shell.ts";
import { fileOfRun } from "./run-file.ts";
import type { Contents, KeptRun } from "./run-store.ts";

const RECENT = 5;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

function Row({ run }: { run: KeptRun }): VNode {
  const { program, runs, view, tell } = useShell();
  const [deleted, setDeleted] = useState<Contents>();
  const { id, simulation, createdAt, seconds, summary } = run;
  const isOwn = simulation === program.module.default.id;
  const file = (): ReturnType<typeof fileOfRun> => fileOfRun(program.site, runs, id);
  const save = async (): Promise<void> => download(await file(), runs);
  const remove = async (): Promise<void> => {
    const contents = await runs.read(id);
    await runs.remove(id);
    setDeleted(contents);
  };
  return (
    <li>
      <time dateTime={createdAt}>{WHEN.format(new Date(createdAt))}</time>
      <span class="faint">
        {deleted ? "Deleted" : [clockTime(seconds), !isOwn && simulation, summary].filter(Boolean).join(" · ")}
      </span>
      {deleted ? (
        <button onClick={({ detail }) => detail > 1 || runs.putBack(deleted).then(() => setDeleted(undefined))}>
          Undo
        </button>
      ) : (
        <div class="group">
          <button
            disabled={!isOwn}
            title={isOwn ? undefined : `This page does not run "${simulation}".`}
            onClick={() => view([file()]).catch(tell)}
          >
            Watch
          </button>
          <button onClick={() => save().catch(tell)}>Download</button>
          <button onClick={() => remove().catch(tell)}>Delete</button>
        </div>
      )}
    </li>
  );
}

export function RunList(): VNode | null {
  const { runs: store } = useShell();
  const [runs, setRuns] = useState<readonly KeptRun[]>([]);
  const [showsAll, setShowsAll] = useState(false);
  const look = (): void => void store.list().then(setRuns);
  useEffect(look, []);
  // The browser may bring the page back as it was left.
  useWindowEvent("pageshow", look);
  if (runs.length === 0) return null;
  return (
    <section class="card runs" aria-label="Recent runs">
      <h2>Recent runs</h2>
      <ul>
        {runs.slice(0, showsAll ? undefined : RECENT).map((run) => (
          <Row key={run.id} run={run} />
        ))}
      </ul>
      {!showsAll && runs.length > RECENT && <button onClick={() => setShowsAll(true)}>Show all {runs.length}</button>}
    </section>
  );
}
