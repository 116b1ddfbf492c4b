import { formatDuration } from "@morphgrid/common";
import type { Observer, RunEvent } from "@morphgrid/pipeline";
import { createLogUpdate } from "log-update";
import { say } from "./output.ts";
import { TimeLeft } from "./time-left.ts";

const BAR_WIDTH = 20;
const MAX_LIVE_LINES = 12;
const LOG_EVERY_MS = 30_000;

function timeLeft(seconds: number | undefined): string {
  return seconds === undefined ? "" : `, ${formatDuration(seconds)} left`;
}

function permanentLine(event: RunEvent): string | undefined {
  if (event.type === "note") return event.message;
  if (event.type === "failed") return `FAILED ${event.step.label}: ${event.message}`;
  if (event.type !== "finished" || event.quiet) return undefined;
  return `done ${event.step.label} (${formatDuration(event.seconds)})${event.summary ? `: ${event.summary}` : ""}`;
}

function liveLines(clock: TimeLeft, withBars: boolean): string[] {
  if (clock.running.size === 0) return [];
  const steps = [...clock.running.values()].slice(0, MAX_LIVE_LINES).map(({ step, fraction, detail }) => {
    const bar = "█".repeat(Math.round(BAR_WIDTH * fraction)).padEnd(BAR_WIDTH, "░");
    return `${withBars ? bar : "running"} ${step.label} ${Math.floor(100 * fraction)}%${detail ? ` (${detail})` : ""}${timeLeft(clock.ofStep(step.key))}`;
  });
  return [...steps, `${clock.ended} of ${clock.planned} steps${timeLeft(clock.ofAll())}`];
}

/** Shows progress while `work` runs: redrawn in place on a terminal, as plain lines anywhere else. */
export async function withProgress<T>(work: (observe: Observer) => Promise<T>): Promise<T> {
  const clock = new TimeLeft();
  const screen =
    process.stderr.isTTY && process.env.TERM !== "dumb"
      ? createLogUpdate(process.stderr, { showCursor: true })
      : undefined;
  function draw(): void {
    const text = liveLines(clock, screen !== undefined).join("\n");
    if (!text) screen?.clear();
    else (screen ?? say)(text);
  }
  const timer = setInterval(draw, screen ? 250 : LOG_EVERY_MS).unref();
  try {
    return await work((event) => {
      clock.hear(event);
      const line = permanentLine(event);
      if (line === undefined) return;
      screen?.clear();
      say(line);
    });
  } finally {
    clearInterval(timer);
    screen?.clear();
  }
}
