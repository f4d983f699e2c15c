import ts from "typescript";

const OPTIONS = { strict: true, noEmit: true, skipLibCheck: true, allowImportingTsExtensions: true, types: ["node"] };
Object.assign(OPTIONS, {
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
});
const disk = ts.createCompilerHost(OPTIONS);
const parsed = new Map();

/** `blocks` holds code by a path that is not on disk. `context` is a file, if any, of what they take for granted. */
export function typeErrors(blocks, context) {
  const host = {
    ...disk,
    fileExists: (path) => blocks.has(path) || disk.fileExists(path),
    getSourceFile(path, version) {
      if (blocks.has(path)) return ts.createSourceFile(path, blocks.get(path), version);
      return parsed.get(path) ?? parsed.set(path, disk.getSourceFile(path, version)).get(path);
    },
  };
  const roots = [...blocks.keys(), ...(disk.fileExists(context) ? [context] : [])];
  const program = ts.createProgram(roots, OPTIONS, host);
  const errors = roots
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  return ts.formatDiagnostics(errors, disk);
}
