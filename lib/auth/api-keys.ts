import { createHash, randomBytes, randomUUID } from "node:crypto";
import { Refusal } from "../core/refusal";
import type { Principal, Role } from "../core/roles";
import type { ApiKey } from "../generated/prisma/client";
import { COMMAND_LINE } from "../store/audit";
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

/** Only hashes are stored. A key is looked up at each use, so that revoking it holds at once in every process. */
export class ApiKeys {
  readonly #builtIn = new Map<string, Principal>();

  constructor(
    private readonly db: Database,
    vault: Vault,
    adminKey?: string,
  ) {
    this.#builtIn.set(hashOf(localKey(vault)), { ...COMMAND_LINE, role: "admin" });
    if (adminKey) this.#builtIn.set(hashOf(adminKey), { id: "key:admin", name: "REINS_ADMIN_KEY", role: "admin" });
  }

  async principalOf(key: string): Promise<Principal | undefined> {
    const hash = hashOf(key);
    if (this.#builtIn.has(hash)) return this.#builtIn.get(hash);
    const row = await this.db.apiKey.findUnique({ where: { hash } });
    return row ? principalFrom(row) : undefined;
  }

  list() {
    return this.db.apiKey.findMany({ select: PUBLIC_COLUMNS, orderBy: { createdAt: "desc" } });
  }

  async create(name: string, role: Role, agentId?: string) {
    const key = `reins_${randomBytes(24).toString("base64url")}`;
    const data = { id: randomUUID(), name, role, agentId, hash: hashOf(key), hint: key.slice(-4) };
    const row = await this.db.apiKey.create({ data, select: PUBLIC_COLUMNS });
    return { ...row, key };
  }

  async revoke(id: string): Promise<{ name: string }> {
    const row = await this.db.apiKey.findUnique({ where: { id } });
    if (!row) throw new Refusal("not_found", "There is no such key.");
    await this.db.apiKey.deleteMany({ where: { id } });
    return { name: row.name };
  }
}
