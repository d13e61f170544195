import { createHash, randomBytes, randomUUID } from "node:crypto";
import { ReinsError } from "../core/errors";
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

const noSuchKey = () => new ReinsError("not_found", "There is no such key.");

function newSecret() {
  const key = `reins_${randomBytes(24).toString("base64url")}`;
  return { key, hash: hashOf(key), hint: key.slice(-4) };
}

/** Whoever had a key could otherwise come back by an invitation or a reset link that they made with it. */
const endingLinksOf = (db: Database, ids: string[]) =>
  db.invitation.deleteMany({ where: { by: { in: ids.map((id) => `key:${id}`) } } });

/** The statements that revoke keys. */
export const revoking = (db: Database, ids: string[]) => [
  db.apiKey.deleteMany({ where: { id: { in: ids } } }),
  endingLinksOf(db, ids),
];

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
    const { key, ...stored } = newSecret();
    const data = { id: randomUUID(), name, role, agentId, ...stored };
    return { ...(await this.db.apiKey.create({ data, select: PUBLIC_COLUMNS })), key };
  }

  /** Runs, conversations and idempotency keys belong to the id, so that stays. */
  async replace(id: string) {
    const { db } = this;
    const { key, ...stored } = newSecret();
    const data = { ...stored, createdAt: new Date() };
    const [[row]] = await db.$transaction([
      db.apiKey.updateManyAndReturn({ where: { id }, data, select: PUBLIC_COLUMNS }),
      endingLinksOf(db, [id]),
    ]);
    if (!row) throw noSuchKey();
    return { ...row, key };
  }

  async revoke(id: string): Promise<{ name: string }> {
    const row = await this.db.apiKey.findUnique({ where: { id } });
    if (!row) throw noSuchKey();
    await this.db.$transaction(revoking(this.db, [id]));
    return { name: row.name };
  }
}
