import fc from "fast-check";

fc.configureGlobal({ seed: 20260101, numRuns: 300 });
// Test files run side by side, so a worker's threads must not spin while they wait for a core.
process.env.OMP_WAIT_POLICY = "passive";
