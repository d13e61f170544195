import type { Principal } from "../core/roles";
import type { Database } from "../store/database";

export async function visitorOf(_db: Database, _key: string): Promise<Principal | undefined> {
  return undefined;
}
