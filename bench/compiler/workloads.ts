/** Where release 0.1.0 ends each of bench/workloads with `--seed 5 --ticks 100`. So must every later one. */
export const WORKLOAD_HASHES: Readonly<Record<string, string>> = {
  sparks: "25b2fd16caad87d3",
  crowd: "4fc817e03ccb4387",
  galaxy: "f9a8ae8db3978355",
  wildfire: "37d25421c64c3141",
  skirmish: "2a55a6c7690ce831",
};
