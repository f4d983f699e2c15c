export const enum Failure {
  KindFull,
  TableFull,
  NanInState,
  NanInCommand,
  CannotChange,
}

/** Throws in the host, which words the error. */
@external("env", "fail")
export declare function fail(failure: Failure, subject: i32, detail: i32): void;
