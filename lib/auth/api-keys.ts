import { createHash, randomBytes, randomUUID } from "node:crypto";
import { Refusal } from "../core/refusal";
import type { Principal, Role } from "../core/roles";
import type { ApiKey } from "../generated/prisma/client";
import type { Database } from "../store/database";
import type { Vault } from "../store/vault";

export const hashOf = (key: string) => createHash("sha256").update(key).digest("hex");

/** For commands on the server's own machine. Whoever can derive it can read the encryption key, and so everything. */
export const localKey = (vault: Vault): string => vault.derive("local-key");

const PUBLIC_COLUMNS = { id: true, name: true, role: true, agentId: true, hint: true, createdAt: true } as const;

const principalFrom = ({ id, name, role, agentId }: ApiKey): Principal => ({
  id: `key:${id}`,
  name,
  role: role as Role,
  agentId: agentId ?? undefined,
});

/** Only hashes are stored. They are also held in memory, so that checking a key costs no query. */
export class ApiKeys {
  private constructor(
    private readonly db: Database,
    private readonly principals: Map<string, Principal>,
  ) {}

  static async load(db: Database, vault: Vault, adminKey?: string): Promise<ApiKeys> {
    const principals = new Map((await db.apiKey.findMany()).map((row) => [row.hash, principalFrom(row)]));
    principals.set(hashOf(localKey(vault)), { id: "key:local", name: "The command line", role: "admin" });
    if (adminKey) principals.set(hashOf(adminKey), { id: "key:admin", name: "REINS_ADMIN_KEY", role: "admin" });
    return new ApiKeys(db, principals);
  }

  principalOf(key: string): Principal | undefined {
    return this.principals.get(hashOf(key));
  }

  list() {
    return this.db.apiKey.findMany({ select: PUBLIC_COLUMNS, orderBy: { createdAt: "desc" } });
  }

  async create(name: string, role: Role, agentId?: string) {
    const key = `reins_${randomBytes(24).toString("base64url")}`;
    const data = { id: randomUUID(), name, role, agentId, hash: hashOf(key), hint: key.slice(-4) };
    const row = await this.db.apiKey.create({ data, select: PUBLIC_COLUMNS });
    this.principals.set(data.hash, principalFrom({ ...row, hash: data.hash }));
    return { ...row, key };
  }

  async revoke(id: string): Promise<void> {
    const row = await this.db.apiKey.findUnique({ where: { id } });
    if (!row) throw new Refusal("not_found", "There is no such key.");
    await this.db.apiKey.deleteMany({ where: { id } });
    this.principals.delete(row.hash);
  }
}
