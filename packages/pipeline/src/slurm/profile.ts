import { z } from "zod";
import { clustersIn } from "./commands.ts";

const word = z.union([z.string().min(1), z.number()]).transform(String);
const time = word.pipe(z.string().regex(/^(\d+-)?\d+(:\d+){0,2}$/, 'must be minutes, "H:MM:SS" or "D-H:MM:SS"'));
const memory = word.pipe(z.string().regex(/^\d+[KMGT]B?$/i, "must have a unit, as in 16G"));

const requestSchema = z.strictObject({
  partition: word.optional(),
  account: word.optional(),
  qos: word.optional(),
  cpus: z.int().positive().optional(),
  time: time.optional(),
  memory: memory.optional(),
  options: z.array(z.string().regex(/^-/, "must be an option of sbatch, such as --constraint=a100")).optional(),
});

/** Where and with what a cluster runs jobs. None of it enters a step's key. */
export const profileSchema = requestSchema
  .extend({
    gpus: z.int().min(0).max(1, "must be 0 or 1: a run uses one GPU").default(0),
    gpuType: word.optional(),
    /** So many runs share a job, with its GPU and its cores. */
    runsPerJob: z.int().positive().max(64).default(1),
    /** What differs for the jobs that only prepare text. They never ask for a GPU. */
    prepare: requestSchema.default({}),
    /** Shell lines that start each job, such as `module load`. */
    setup: z.array(z.string()).default([]),
    /** The interpreter on the compute nodes. */
    python: z.string().optional(),
    pollSeconds: z.number().positive().default(10),
  })
  .refine(({ options = [], prepare }) => clustersIn(prepare.options ?? options) === clustersIn(options), {
    path: ["prepare", "options"],
    message: "must name the same --clusters as options, since a job cannot wait for one on another cluster",
  });

export type Profile = z.infer<typeof profileSchema>;

/** The options of sbatch that ask for resources. */
export function resourceOptions(profile: Profile, forWorker: boolean): string[] {
  const request = forWorker ? profile : { ...profile, cpus: 1, ...profile.prepare };
  const values = {
    partition: request.partition,
    account: request.account,
    qos: request.qos,
    time: request.time,
    mem: request.memory?.replace(/B$/i, ""),
    "cpus-per-task": request.cpus ?? 1,
    gres: forWorker && profile.gpus > 0 ? ["gpu", profile.gpuType, 1].filter(Boolean).join(":") : undefined,
  };
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return [...given.map(([name, value]) => `--${name}=${value}`), ...(request.options ?? [])];
}
