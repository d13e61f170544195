import { parseJson, stringifyJson } from "../core/json";
import type { Prisma } from "../generated/prisma/client";
import { EDITS, holdsSecret } from "./catalog";
import { KEY_CHECK, type Vault } from "./vault";

/** Encrypts again everything that `from` has sealed, and hands the database to `to`. */
export async function reseal(db: Prisma.TransactionClient, from: Vault, to: Vault): Promise<void> {
  // The samples' token is derived from the key, and stored like any other secret.
  const again = (sealed: string) => to.seal(from.open(sealed).replaceAll(from.derive("samples"), to.derive("samples")));

  for (const { id, kind, spec } of await db.definition.findMany()) {
    if (holdsSecret(kind)) await db.definition.update({ where: { id }, data: { spec: again(spec) } });
  }
  for (const { id, spec } of await db.trigger.findMany()) {
    const { secret, ...rest } = parseJson<{ secret?: string }>(spec);
    if (secret)
      await db.trigger.update({ where: { id }, data: { spec: stringifyJson({ ...rest, secret: again(secret) }) } });
  }
  const withTokens = { where: { callerTokens: { not: null } }, select: { id: true, callerTokens: true } };
  for (const { id, callerTokens } of await db.run.findMany(withTokens)) {
    await db.run.update({ where: { id }, data: { callerTokens: callerTokens && again(callerTokens) } });
  }
  for (const { key, value } of await db.setting.findMany()) {
    const set = (value: string) => db.setting.update({ where: { key }, data: { value } });
    if (key === KEY_CHECK) await set(to.derive(KEY_CHECK));
    else if (key === EDITS) await set(String(Number(value) + 1));
    else if (from.hasSealed(value)) await set(again(value));
  }
  // Their cookies were signed with the old key.
  await db.session.deleteMany();
}
