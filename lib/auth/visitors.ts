import { linkWithToken } from "../chat/links";
import { VISITOR_PREFIX, VISITOR_SECRET_LENGTH } from "../core/chat";
import type { Principal } from "../core/roles";
import { findVersion } from "../publishing/versions";
import type { Database } from "../store/database";
import { hashOf } from "./api-keys";

const VISITOR_KEY = new RegExp(`^([\\w-]+)\\.[\\w-]{${VISITOR_SECRET_LENGTH},200}$`);

/** Whoever has a working chat link is a visitor, and with each new secret another one. */
export async function visitorOf(db: Database, key: string): Promise<Principal | undefined> {
  const token = VISITOR_KEY.exec(key)?.[1];
  const link = token && (await linkWithToken(db, token));
  if (!link || !(await findVersion(db, link.agentId))) return undefined;
  const hash = hashOf(key).slice(0, 32);
  return { id: VISITOR_PREFIX + hash, name: `Visitor ${hash.slice(0, 6)}`, role: "visitor", agentId: link.agentId };
}
