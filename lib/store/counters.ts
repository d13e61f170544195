import type { Database } from "./database";

/** Adds to what `key` has used, and returns the sum. A window begins with its first use. Every process sees the same. */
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

export const forgetOldCounters = (db: Database) => db.counter.deleteMany({ where: { expiresAt: { lt: new Date() } } });
