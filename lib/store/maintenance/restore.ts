import { existsSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { extract } from "tar";
import { DUE_IN_BACKUP } from "../../core/definitions/trigger";
import { invalid, ReinsError } from "../../core/errors";
import { OPEN_STATUSES } from "../../core/run/run-state";
import { filesIn, keyIn, lockDataFolder, markAsMoved, type Place, writeKey } from "../data-folder";
import type { Database } from "../database";
import { causeOf } from "../errors";
import { openPostgresToCopy } from "../postgres/open";
import { Journal } from "../runs/journal";
import { openSqlite } from "../sqlite/open";
import { checkKey, Vault } from "../vault";
import { copyWorkspace } from "./copy";
import { keepRevocations } from "./keep-revocations";
import { setAside } from "./set-aside";

export type Restored = {
  cancelledRuns: number;
  formerData?: string;
  /** Everyone who can sign in, if Reins could not find out who lost access after the backup. */
  toReview: string[];
};

/** Checks and prepares the backup in a temporary folder. Only then is the current data moved away, and it is kept. */
export async function restoreBackup(
  archive: string,
  { dataFolder: folder, secret, databaseUrl }: Place,
): Promise<Restored> {
  const lock = lockDataFolder(folder, "Reins is running on this data folder. Stop it before restoring.");
  const staging = mkdtempSync(join(folder, "restoring-"));
  try {
    await unpack(archive, staging);
    const key = secret ?? [staging, folder].filter((place) => existsSync(filesIn(place).key)).map(keyIn)[0];
    if (!key) throw new ReinsError("conflict", "This backup holds no encryption key. Set REINS_SECRET to it.");

    const db = await openSqlite(filesIn(staging).database);
    await checkKey(db, new Vault(key));
    const toReview = (await keepRevocations(db, filesIn(folder).database)) ? [] : await whoHasAccess(db);
    const cancelledRuns = await cancelUnfinished(db);
    await endSessions(db);
    // VACUUM INTO writes one complete file, including what is still in the write-ahead log.
    const ready = join(staging, "ready.db");
    if (databaseUrl) {
      const target = await openPostgresToCopy(databaseUrl);
      await copyWorkspace(db, target).finally(() => target.$disconnect());
    } else await db.$executeRawUnsafe("VACUUM INTO ?", ready);
    await db.$disconnect();

    const formerData = setAside(folder, "before-restore");
    if (!secret) writeKey(filesIn(folder).key, key);
    if (databaseUrl) markAsMoved(folder);
    else renameSync(ready, filesIn(folder).database);
    return { cancelledRuns, formerData, toReview };
  } finally {
    rmSync(staging, { recursive: true });
    lock.release();
  }
}

async function unpack(archive: string, staging: string): Promise<void> {
  const { database, key } = filesIn(staging);
  const wanted = [database, key].map((file) => basename(file));
  try {
    await extract({
      file: archive,
      cwd: staging,
      strict: true,
      preserveOwner: false,
      filter: (path, entry) => wanted.includes(path) && "type" in entry && entry.type === "File",
    });
  } catch (error) {
    throw invalid(`${archive} cannot be read as a backup: ${causeOf(error)}.`);
  }
  if (!existsSync(database)) throw invalid(`${archive} is not a backup of Reins.`);
}

/** Unfinished runs and overdue schedules may have continued after the backup, so running them again could repeat a payment. */
export async function cancelUnfinished(db: Database): Promise<number> {
  await db.trigger.updateMany({ where: { dueAt: { lte: new Date() } }, data: { dueAt: DUE_IN_BACKUP } });
  await db.job.updateMany({ data: { stopRequested: true } });
  const journal = new Journal(db);
  const status = { in: OPEN_STATUSES };
  const unfinished = await db.run.findMany({ where: { status }, select: { id: true } });
  for (const { id } of unfinished) {
    await journal.amend(id, (log) => {
      log.append({ type: "stop-requested", restored: true });
      log.finishStopping();
    });
  }
  return unfinished.length;
}

/** Any session, invitation or reset link may have been ended or used after the backup was made. */
export async function endSessions(db: Database): Promise<void> {
  await db.$transaction([db.session.deleteMany(), db.invitation.deleteMany()]);
}

export async function whoHasAccess(db: Database): Promise<string[]> {
  const where = { OR: [{ accounts: { some: {} } }, { ssoAccounts: { some: {} } }] };
  const people = await db.user.findMany({ where, orderBy: { email: "asc" } });
  const keys = await db.apiKey.findMany({ orderBy: { name: "asc" } });
  const memberships = await db.membership.findMany();
  const rolesOf = (id: string) => [
    ...new Set(memberships.filter(({ member }) => member === `user:${id}`).map(({ role }) => role)),
  ];
  return [
    ...people.map(({ id, email, role }) => `${email} (${(role !== "admin" && rolesOf(id).join(", ")) || role})`),
    ...keys.map(({ name, role }) => `the API key "${name}" (${role})`),
  ];
}
