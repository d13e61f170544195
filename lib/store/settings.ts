import type { Database } from "./database";

export const readSetting = async (db: Database, key: string): Promise<string | undefined> =>
  (await db.setting.findUnique({ where: { key } }))?.value;

/** A statement, which runs when it is awaited or as part of a transaction. */
export const writeSetting = (db: Database, key: string, value: string) =>
  db.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
