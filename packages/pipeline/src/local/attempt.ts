import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  type Claim,
  describeError,
  flushToDisk,
  hashFile,
  Interrupted,
  listFolder,
  mapValues,
  morphgridVersion,
} from "@morphgrid/common";
import { FORMAT, LOG_FILE, MANIFEST_FILE, type Workspace } from "@morphgrid/store";
import type { Outcome } from "../events.ts";
import { resumes, versionOf } from "../kinds.ts";
import type { Line, RunContext } from "../runtime.ts";
import type { Step, StepResult } from "../step.ts";
import { performInThread } from "./thread.ts";

type Tools = (line: Line) => unknown[];

/** Carries out a step whose claim we hold, and publishes it. It never throws. */
export async function attemptStep(step: Step, claim: Claim, context: RunContext, tools: Tools): Promise<Outcome> {
  const { store, observe } = context;
  const workspace = store.workspace(step.key);
  const started = performance.now();
  observe({ type: "started", step });
  try {
    workspace.clear("failure");
    workspace.log(`${step.label} (${step.key})`);
    const signal = AbortSignal.any([context.signal, claim.lost]);
    const { out, result } = await perform(step, workspace, { ...context, signal }, tools);
    if (claim.isLost()) throw new Interrupted();
    const seconds = (performance.now() - started) / 1000;
    workspace.log(result.summary ? `done: ${result.summary}` : "done");
    await publishStep(context, step, out, { seconds, ...result });
    observe({
      type: "finished",
      step,
      seconds,
      summary: result.summary,
      quiet: context.runtime.kinds[step.kind].isQuiet?.(step.settings),
    });
    return { status: "ran" };
  } catch (error) {
    // The step has its files if a process that took us for dead has finished it.
    const isDone = store.hasFiles(step.key);
    if (error instanceof Interrupted || isDone || claim.isLost()) {
      if (claim.isLost() && !isDone)
        observe({ type: "note", message: `${step.label}: another process has taken over` });
      observe({ type: "dropped", step });
      return { status: isDone ? "cached" : "stopped" };
    }
    const message = describeError(error);
    bestEffort(() => removeAttempts(workspace));
    bestEffort(() => workspace.write("failure", { message }));
    bestEffort(() => workspace.log(`failed: ${message}`));
    observe({ type: "failed", step, message });
    return { status: "failed", error };
  }
}

/** For notes about a step. On a full disk they cannot be written, and the step itself will say so. */
function bestEffort(write: () => void): void {
  try {
    write();
  } catch {}
}

function removeAttempts({ folder }: Workspace): void {
  for (const name of listFolder(folder)) {
    if (name.startsWith("attempt-")) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

async function perform(
  step: Step,
  workspace: Workspace,
  { runtime, store, signal, observe }: RunContext,
  tools: Tools,
): Promise<{ out: string; result: StepResult }> {
  const kind = runtime.kinds[step.kind];
  removeAttempts(workspace);
  const out = resumes(runtime.kinds, step) ? workspace.resumable : join(workspace.folder, `attempt-${randomUUID()}`);
  mkdirSync(out, { recursive: true });
  const context = { step, inputs: mapValues(step.inputs, (key) => store.folder(key)), out };
  const log = (text: string): void => bestEffort(() => workspace.log(text));
  const line: Line = {
    log,
    signal,
    say(message) {
      log(message);
      observe({ type: "note", message: `${step.label}: ${message}` });
    },
    progress(fraction, detail) {
      bestEffort(() => workspace.write("progress", { fraction, detail }));
      observe({ type: "progress", step, fraction, detail });
    },
  };
  if (kind.runsIn === "thread") return { out, result: await performInThread(runtime.threadScript, context, line) };
  return { out, result: await kind.perform({ ...context, store }, ...tools(line)) };
}

/** Moves a filled folder into the store with its manifest, and removes the step's workspace. */
export async function publishStep(
  { runtime, store }: Pick<RunContext, "runtime" | "store">,
  step: Step,
  out: string,
  result: StepResult,
): Promise<void> {
  const { key, kind, settings, inputs } = step;
  const [version, { portable, spareFiles = [] }] = [versionOf(runtime.kinds, kind, settings), runtime.kinds[kind]];
  const files: Record<string, string> = {};
  for (const name of listFolder(out)) {
    if (name.endsWith(".partial")) rmSync(join(out, name));
    else if (name !== LOG_FILE && name !== MANIFEST_FILE) {
      if (!spareFiles.includes(name)) files[name] = await hashFile(join(out, name));
      flushToDisk(join(out, name));
    }
  }
  const workspace = store.workspace(key);
  if (existsSync(workspace.logFile)) copyFileSync(workspace.logFile, join(out, LOG_FILE));
  const { facts, summary, curve, scores, seconds = 0 } = result;
  store.publish(out, {
    format: FORMAT,
    key,
    kind,
    version,
    settings,
    inputs,
    files,
    portable,
    facts: { ...facts },
    summary,
    curve,
    scores,
    morphgrid: morphgridVersion(),
    seconds: Number(seconds.toFixed(2)),
    finished: new Date().toISOString(),
  });
  bestEffort(() => rmSync(workspace.folder, { recursive: true, force: true }));
}
