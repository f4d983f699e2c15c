import { openPlayback, readRecording, RetickError, type Recording, type Simulation } from "retick";
import { messageOf } from "../../src/errors.ts";
import { followingRules } from "../../src/diagnose/diff-recordings.ts";
import { Replay } from "../../src/replay/play/replay.ts";
import { isSave } from "../../src/saves/recognise.ts";
import type { Build, Program } from "../program.ts";
import { cannotOpen, type RecordingFile } from "../ui/download.ts";
import { Comparison, type Against } from "./comparison.ts";
import { FollowingCounterpart, PlayedCounterpart, type Counterpart } from "./counterpart.ts";
import { Side } from "./side.ts";
import { Viewer } from "./viewer.ts";

const IS_A_SAVE =
  "It is a save, which holds one moment of a run, and not a recording. `retick run --load FILE` goes on from it.";

async function about<Value>({ name }: RecordingFile, work: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (cause) {
    throw cannotOpen(name, cause);
  }
}

function read({ bytes }: RecordingFile): Recording {
  if (isSave(bytes)) throw new Error(IS_A_SAVE);
  return readRecording(bytes);
}

const isIncompatible = (error: unknown): boolean =>
  error instanceof RetickError ? error.code === "incompatible" : error instanceof Error && isIncompatible(error.cause);

/** A text says why the build cannot play the file. What the file stores can be compared even so. */
async function counterpartOf(
  { site: { backend } }: Program,
  against: Against,
  { recording }: Side,
  [own, other]: readonly [Simulation, Build],
): Promise<Counterpart | string> {
  try {
    const simulation = against === "keyframes" ? own : await other.load(recording);
    if (against !== "inputs")
      return new PlayedCounterpart(openPlayback(simulation, recording, { backend, verify: false }));
    return new FollowingCounterpart(followingRules(simulation, recording), new Replay(own, recording, { backend }));
  } catch (error) {
    if (against === "files" && isIncompatible(error)) return messageOf(error);
    throw error;
  }
}

async function open(program: Program, [first, second]: readonly RecordingFile[]): Promise<Viewer> {
  const against = program.against ? (second ? "builds" : "inputs") : second ? "files" : "keyframes";
  const otherBuild = program.against ?? program;
  const side = new Side(first, await about(first, () => read(first)), program.name);
  const recording = second ? await about(second, () => read(second)) : side.recording;
  const otherSide = against === "keyframes" ? side : new Side(second ?? first, recording, otherBuild.name);
  const own = await about(first, () => program.load(side.recording));
  const counterpart = await about(otherSide.file, () => counterpartOf(program, against, otherSide, [own, otherBuild]));
  const comparison = new Comparison(against, [side, otherSide], counterpart);
  const { backend } = program.site;
  return about(first, () => new Viewer(comparison, (onTick) => openPlayback(own, side.recording, { backend, onTick })));
}

export async function openViewer(program: Program, files: readonly RecordingFile[]): Promise<Viewer> {
  if (files.length > 2) throw new Error(`Open one recording, or two to compare them, not ${files.length}.`);
  try {
    return await open(program, files);
  } catch (error) {
    if (files.length < 2 || program.against || !isIncompatible(error)) throw error;
    // The first is the one that is drawn, so of a pair it must be the one that this build can play.
    return open(program, files.toReversed()).catch(() => Promise.reject(error));
  }
}
