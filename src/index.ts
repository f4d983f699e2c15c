/**
 * The engine, for Node and browsers. Start with {@link defineSimulation} and {@link load}.
 *
 * In the examples, `simulation` is the loaded arena, `session` is a run of it, and `bytes` is a file's content.
 *
 * @module retick
 */

export { diffRecordings, type Diff, type DiffOptions } from "./diagnose/diff-recordings.ts";
export { NONE } from "./ecs/memory/abi.ts";
export {
  addComponent,
  entityExists,
  hasComponent,
  query,
  removeComponent,
  removeEntity,
} from "./ecs/compat/bitecs-style.ts";
export type { ArrayColumn, RefColumn } from "./ecs/memory/columns.ts";
export type { Ref } from "./ecs/entities/entities.ts";
export { t, type Field } from "./ecs/schema/fields.ts";
export type { Grid } from "./ecs/spatial/grid.ts";
export type { Lattice, Neighbourhood } from "./ecs/spatial/lattice.ts";
export { lattice } from "./ecs/spatial/lattice-space.ts";
export type { SearchGrid, SearchGrid3D } from "./ecs/spatial/search-grid.ts";
export { searchGrid } from "./ecs/spatial/search-space.ts";
export type { Backend } from "./ecs/memory/world-memory.ts";
export { Added, Changed, Not, Or, Removed } from "./ecs/query/query-terms.ts";
export type { CustomState } from "./ecs/schema/schema.ts";
export type { World } from "./ecs/world.ts";
export { RetickError, type ErrorCode } from "./errors.ts";
export { DivergenceError, type ReplayDivergence as Divergence } from "./replay/verify/diverged.ts";
export { history, inspect, type Inspection } from "./inspect/inspect.ts";
export { openPlayback, type Playback, type PlaybackOptions } from "./replay/play/playback.ts";
export type { RecordOptions } from "./replay/record/record-options.ts";
export { record, type Recorder } from "./replay/record/recorder.ts";
export { readRecording, type Recording } from "./replay/format/recording.ts";
export { clip, repair } from "./replay/record/rerecord.ts";
export { joinMatch, startMatch, type Match, type MatchStats, type MatchStatus } from "./net/match/match.ts";
export type { MatchOptions, SeatChange } from "./net/match/match-options.ts";
export type { PeerMessage } from "./net/message.ts";
export type { PeerOptions } from "./net/peer-options.ts";
export { startPeer, type Peer } from "./net/peer.ts";
export type { PlayedCommand } from "./net/presenter.ts";
export { keepLog, logOf, type SessionLog } from "./saves/log.ts";
export { loadSave, save, saveAsJson } from "./saves/save.ts";
export type { Sink } from "./replay/record/sink.ts";
export { verify, type Status, type Verification, type VerifyOptions } from "./replay/verify/verify.ts";
export { botInputs } from "./sim/bot.ts";
export { FixedStepClock } from "./sim/clock.ts";
export { defineSchema, defineSimulation } from "./sim/define.ts";
export type {
  ActionOf,
  BotTurn,
  Definition,
  Hands,
  InputOf,
  Migration,
  ShapeOf,
  SystemOf,
  WorldOf,
} from "./sim/definition.ts";
export { ActionRejectedError, SystemError } from "./sim/errors.ts";
export { hookList } from "./sim/hooks.ts";
export type { Listener } from "./sim/listeners.ts";
export { load, type LoadOptions } from "./sim/load.ts";
export type { RngMark } from "./sim/rng-marks.ts";
export { seat, type SeatState } from "./sim/seat.ts";
export type { Session, SessionOf, Snapshot, TickOptions } from "./sim/session.ts";
export type { Simulation } from "./sim/simulation.ts";
export type { Seed, StartOptions } from "./sim/start-options.ts";
export type { TickResult } from "./sim/tick-result.ts";
export { watch, type Changes } from "./sim/watch.ts";
export type { Relation } from "./ecs/relations/relation.ts";
export type { List, ListColumn } from "./ecs/lists/list.ts";
export type { TextColumn } from "./ecs/lists/text.ts";
export { startWorlds, type WorldSet, type WorldSetOptions } from "./sim/worlds/world-set.ts";
