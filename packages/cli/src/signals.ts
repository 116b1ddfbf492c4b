import { EXIT, say } from "./output.ts";

/** npx hands on a Ctrl-C that the terminal has already sent us, so the same press can arrive twice. */
const ECHO_MS = 1000;

/** Aborts at the first Ctrl-C or SIGTERM, for an orderly stop. A second Ctrl-C exits at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstAt = 0;
  function onSignal(name: NodeJS.Signals): void {
    if (!controller.signal.aborted) {
      firstAt = Date.now();
      controller.abort();
      if (name === "SIGINT") say("Stopping. Press Ctrl-C again to stop without waiting for checkpoints.");
    } else if (name === "SIGINT" && Date.now() - firstAt > ECHO_MS) {
      process.exit(EXIT.interrupted);
    }
  }
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  return controller.signal;
}
