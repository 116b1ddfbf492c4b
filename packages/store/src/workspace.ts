import { appendFileSync, mkdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { type Claim, ifPresent, isClaimed, listFolder, readJson, tryClaim, writeJson } from "@morphgrid/common";

export const LOG_FILE = "log.txt";
/** Where a step that can resume saves its state, inside its scratch folder. */
export const CHECKPOINT_FOLDER = "checkpoints";

/** Small files that tell other commands how an unfinished step stands. */
interface Notes {
  progress: { fraction: number; detail?: string };
  failure: { message: string };
  /** The Slurm job that is to do the step. `id` is missing while sbatch has not answered. */
  submission: {
    name: string;
    id?: string;
    cluster?: string;
    submitted: number;
    /** The step's place among the job's steps. */
    position: number;
    /** The experiments that wait for the job. */
    owners: string[];
  };
}

/** The folder of a step that is not finished. Only the holder of its claim works in it. */
export class Workspace {
  constructor(readonly folder: string) {}

  /** The scratch folder of a step that can resume, and so outlives an attempt. */
  get resumable(): string {
    return join(this.folder, "job");
  }

  get logFile(): string {
    return join(this.folder, LOG_FILE);
  }

  /** When the step last saved its state, in milliseconds since 1970; or 0. */
  lastSaved(): number {
    const folder = join(this.resumable, CHECKPOINT_FOLDER);
    const newest = listFolder(folder).findLast((name) => !name.endsWith(".partial"));
    return (newest && ifPresent(() => statSync(join(folder, newest)).mtimeMs)) || 0;
  }

  claim(): Claim | undefined {
    return tryClaim(this.folder);
  }

  isClaimed(): boolean {
    return isClaimed(this.folder);
  }

  log(text: string): void {
    appendFileSync(this.logFile, `${new Date().toISOString().slice(0, 19)}Z ${text}\n`);
  }

  read<Name extends keyof Notes>(name: Name): Notes[Name] | undefined {
    return ifPresent(() => readJson<Notes[Name]>(join(this.folder, `${name}.json`)));
  }

  write<Name extends keyof Notes>(name: Name, note: Notes[Name]): void {
    mkdirSync(this.folder, { recursive: true });
    writeJson(join(this.folder, `${name}.json`), note);
  }

  clear(name: keyof Notes): void {
    rmSync(join(this.folder, `${name}.json`), { force: true });
  }
}
