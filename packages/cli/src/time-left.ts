import { mean, sum } from "@morphgrid/common";
import type { RunEvent, Step } from "@morphgrid/pipeline";

interface Running {
  step: Step;
  started: number;
  /** A resumed step does not start at 0, so speed is measured from its first report. */
  first?: { time: number; fraction: number };
  fraction: number;
  detail?: string;
}

/** Follows a run's events, and projects how long its steps will take. Times are in seconds. */
export class TimeLeft {
  readonly running = new Map<string, Running>();
  readonly #waiting = new Map<string, Step>();
  readonly #durations = new Map<string, number[]>();
  planned = 0;

  constructor(private readonly now: () => number = () => performance.now() / 1000) {}

  get ended(): number {
    return this.planned - this.#waiting.size - this.running.size;
  }

  hear(event: RunEvent): void {
    if (event.type === "note") return;
    if (event.type === "planned") {
      this.planned += event.steps.length;
      for (const step of event.steps) this.#waiting.set(step.key, step);
      return;
    }
    const { step } = event;
    const running = this.running.get(step.key);
    this.#waiting.delete(step.key);
    if (event.type === "started") this.running.set(step.key, { step, started: this.now(), fraction: 0 });
    else if (event.type !== "progress") this.running.delete(step.key);
    else if (running) {
      running.first ??= { time: this.now(), fraction: event.fraction };
      running.fraction = event.fraction;
      running.detail = event.detail;
    }
    if (event.type === "finished")
      this.#durations.set(step.kind, [...(this.#durations.get(step.kind) ?? []), event.seconds]);
  }

  #wholeDuration({ first, fraction }: Running): number | undefined {
    return first && fraction > first.fraction ? (this.now() - first.time) / (fraction - first.fraction) : undefined;
  }

  ofStep(key: string): number | undefined {
    const running = this.running.get(key);
    const whole = running && this.#wholeDuration(running);
    return running && whole && whole * (1 - running.fraction);
  }

  /** Takes each waiting step to be like others of its kind. Unknown until a training has shown its speed. */
  ofAll(): number | undefined {
    const running = [...this.running.values()];
    const typical = (kind: string): number | undefined => {
      const projected = running.flatMap((other) => (other.step.kind === kind && this.#wholeDuration(other)) || []);
      const known = [...(this.#durations.get(kind) ?? []), ...projected];
      return known.length > 0 ? mean(known) : undefined;
    };
    if (typical("train") === undefined) return undefined;
    const current = running.map(
      ({ step, started }) => this.ofStep(step.key) ?? Math.max(0, (typical(step.kind) ?? 0) - (this.now() - started)),
    );
    const waiting = sum([...this.#waiting.values()].map((step) => typical(step.kind) ?? 0));
    return Math.max(...current, (sum(current) + waiting) / Math.max(1, running.length));
  }
}
