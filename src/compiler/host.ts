/** Reading a simulation's code takes V8's inspector, which Bun lacks. */
export const CAN_READ_CODE = process.versions.bun === undefined;
