import { existsSync } from "node:fs";
import type { Database } from "../database";
import { KEY_CHECK } from "../vault";

/** If the present data has the backup's last audit entry, it is the same workspace at a later time. */
const IS_LATER = `SELECT 1 FROM present.AuditEntry WHERE id = (SELECT max(id) FROM main.AuditEntry)`;

const STATEMENTS = [
  `DELETE FROM main.User WHERE id NOT IN (SELECT id FROM present.User)`,
  // Two people may have swapped addresses, which must be unique after each row.
  `UPDATE main.User SET email = id`,
  `UPDATE main.User AS old SET role = now.role, groups = now.groups, ssoGroups = now.ssoGroups, email = now.email,
   emailVerified = now.emailVerified FROM present.User AS now WHERE now.id = old.id`,
  `UPDATE main.Account AS old SET password = (SELECT password FROM present.Account WHERE id = old.id)`,
  `DELETE FROM main.SsoAccount`,
  `INSERT INTO main.SsoAccount SELECT * FROM present.SsoAccount WHERE userId IS NULL OR userId IN (SELECT id FROM main.User)`,
  // The settings of single sign-on are encrypted, so they can be taken over only under the same key.
  `INSERT OR REPLACE INTO main.Setting SELECT * FROM present.Setting WHERE key = 'sso'
   AND EXISTS (SELECT 1 FROM main.Setting JOIN present.Setting USING (key, value) WHERE key = '${KEY_CHECK}')`,
  // A project that was deleted since comes back with no members.
  `DELETE FROM main.Membership WHERE (projectId, member) NOT IN (SELECT projectId, member FROM present.Membership)`,
  `UPDATE main.Membership AS old SET role = now.role FROM present.Membership AS now
   WHERE now.projectId = old.projectId AND now.member = old.member`,
  `UPDATE main.Definition AS old SET sharing = now.sharing FROM present.Definition AS now WHERE now.id = old.id`,
  `DELETE FROM main.ApiKey WHERE id NOT IN (SELECT id FROM present.ApiKey)`,
  `UPDATE main.ApiKey AS old SET hash = now.hash, hint = now.hint FROM present.ApiKey AS now WHERE now.id = old.id`,
  // An agent that was deleted since comes back with its link.
  `DELETE FROM main.ChatLink WHERE agentId IN (SELECT id FROM present.Definition EXCEPT SELECT agentId FROM present.ChatLink)`,
  `UPDATE main.ChatLink AS old SET token = now.token FROM present.ChatLink AS now WHERE now.agentId = old.agentId`,
  // A link's signing secret that was replaced or removed since does not come back.
  `DELETE FROM main.Setting WHERE key IN (SELECT 'signing-secret/' || id FROM present.Definition)`,
  `INSERT INTO main.Setting SELECT * FROM present.Setting WHERE key IN (SELECT 'signing-secret/' || agentId FROM main.ChatLink)
   AND EXISTS (SELECT 1 FROM main.Setting JOIN present.Setting USING (key, value) WHERE key = '${KEY_CHECK}')`,
  // A webhook's address is encrypted, so it can be taken over only under the same key.
  `UPDATE main."Trigger" AS old SET spec = json_set(old.spec, '$.secret', now.spec ->> 'secret') FROM present."Trigger" AS now
   WHERE now.id = old.id AND now.kind = 'webhook' AND old.kind = 'webhook'
   AND EXISTS (SELECT 1 FROM main.Setting JOIN present.Setting USING (key, value) WHERE key = '${KEY_CHECK}')`,
];

/**
 * Removes from a backup the access that was revoked after it was made. It compares with `present`, the SQLite file that
 * the backup replaces, and resolves to false if that file is missing, unreadable or from another workspace.
 */
export async function keepRevocations(backup: Database, present: string): Promise<boolean> {
  if (!existsSync(present)) return false;
  try {
    await backup.$executeRawUnsafe("ATTACH ? AS present", present);
    if ((await backup.$queryRawUnsafe<unknown[]>(IS_LATER)).length === 0) return false;
    await backup.$transaction(STATEMENTS.map((statement) => backup.$executeRawUnsafe(statement)));
    return true;
  } catch {
    // A damaged file is the usual reason to restore.
    return false;
  } finally {
    await backup.$executeRawUnsafe("DETACH present").catch(() => {});
  }
}
