// The tables behind engine/jobs. One process at a time holds a claim on a job, and renews it while it works.
import { parseJson } from "../core/json/json";
import type { Job } from "../generated/prisma/client";
import type { Database } from "./database";
import { THIS_PROCESS } from "./notifications";

/** If a claim is not renewed for this long, its process is assumed to be dead. */
const CLAIM_MS = 5000;

export const newClaim = () => ({ claimedBy: THIS_PROCESS, claimedUntil: new Date(Date.now() + CLAIM_MS) });
export const claimedHere = (id: string) => ({ id, claimedBy: THIS_PROCESS });

/** Claims the jobs that no live process is working on. `ownIds` are the ones that this process has already. */
export async function claimAbandonedJobs(db: Database, ownIds: string[]): Promise<Job[]> {
  // SQLite has one process, so every other claim is from before a restart.
  const where = { id: { notIn: ownIds }, claimedUntil: db.shared ? { lt: new Date() } : undefined };
  // Counting first avoids a write when there is nothing to claim.
  return (await db.job.count({ where })) > 0 ? db.job.updateManyAndReturn({ where, data: newClaim() }) : [];
}

/** "lost" means that another process has taken the job over. */
export type Claim = "held" | "stop-requested" | "deleted" | "lost";

export async function renewClaim(db: Database, id: string): Promise<Claim> {
  const select = { stopRequested: true };
  const [job] = await db.job.updateManyAndReturn({ where: claimedHere(id), data: newClaim(), select });
  if (job) return job.stopRequested ? "stop-requested" : "held";
  return (await jobExists(db, id)) ? "lost" : "deleted";
}

export const releaseClaim = (db: Database, id: string) =>
  db.job.updateMany({ where: claimedHere(id), data: { claimedUntil: new Date(0) } });

export const jobExists = async (db: Database, id: string): Promise<boolean> =>
  (await db.job.count({ where: { id } })) > 0;

/** The results of the rows that are done, in the order of the rows. Undefined once the job has ended. */
export async function readJobResults<Result>(db: Database, id: string): Promise<Result[] | undefined> {
  const rows = { select: { result: true }, orderBy: { index: "asc" } } as const;
  const job = await db.job.findUnique({ where: { id }, select: { rows } });
  return job?.rows.map(({ result }) => parseJson<Result>(result));
}
