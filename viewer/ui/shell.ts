import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Game } from "../play/game.ts";
import type { Program } from "../program.ts";
import type { RunStore } from "../runs/run-store.ts";
import type { SourceWatch } from "../source-watch.ts";
import type { Stage } from "../stage/stage.ts";
import type { Address } from "./address.ts";
import type { RecordingFile } from "./download.ts";

/** What every screen can reach. */
export interface Shell {
  readonly program: Program;
  readonly stage: Stage;
  readonly watch: SourceWatch;
  readonly runs: RunStore;
  showMenu(): void;
  play(game: Game): void;
  /** One recording, or two to compare. If it rejects, the screen stays as it is. */
  view(files: readonly (RecordingFile | Promise<RecordingFile>)[], start?: Address): Promise<void>;
  /** Shows an error's message, or a note, until it is closed. */
  tell(message: unknown): void;
}

export const ShellContext = createContext<Shell | undefined>(undefined);

export const useShell = (): Shell => useContext(ShellContext) as Shell;
