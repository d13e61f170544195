import type { Database } from "./database";

/** Adds to a counter that all processes share, and returns the sum. It resets `windowMs` after its first use. */
export async function countUp(db: Database, key: string, windowMs: number, amount = 1): Promise<number> {
  await db.counter.deleteMany({ where: { key, expiresAt: { lte: new Date() } } });
  const { used } = await db.counter.upsert({
    where: { key },
    create: { key, used: amount, expiresAt: new Date(Date.now() + windowMs) },
    update: { used: { increment: amount } },
    select: { used: true },
  });
  return used;
}

export const deleteOldCounters = (db: Database) => db.counter.deleteMany({ where: { expiresAt: { lt: new Date() } } });
