/**
 * What needs Node: files, batches and checks.
 *
 * @module retick/node
 */

export { findRecordings, readRecordingFile, recordToFile, verifyFile } from "./node/files/recordings.ts";
export type { FileVerification, RecordToFileOptions, VerifyFileOptions } from "./node/files/recordings.ts";
export { exportTable, type ExportOptions } from "./node/tables/export.ts";
export { loadSaveFile, writeSaveFile } from "./node/files/saves.ts";
export { verifyBatch, type VerifyBatchOptions } from "./node/batch/verify-batch.ts";
export { analyzeBatch } from "./node/batch/analyze-batch.ts";
export type { BatchOptions } from "./node/batch/options.ts";
export type { Analyzed, AnalysisRun } from "./node/batch/tasks/analyze.ts";
export { checkSimulation, type CheckOptions, type CheckReport } from "./node/check-simulation.ts";
export { diffCapture, type DiffCaptureOptions } from "./node/capture/diff-capture.ts";
export type { Finding } from "./diagnose/check/finding.ts";
export { loadSimulation, type LoadSimulationOptions } from "./node/files/load-simulation.ts";
