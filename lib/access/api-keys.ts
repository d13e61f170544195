import { createHash, randomBytes, randomUUID } from "node:crypto";
import { ReinsError } from "../core/errors";
import { parseJson } from "../core/json/json";
import { FIRST_PROJECT } from "../core/projects";
import { allows, type Principal, type Rank, type Role } from "../core/roles";
import type { Actor } from "../core/run/events";
import type { ApiKey } from "../generated/prisma/client";
import { COMMAND_LINE } from "../store/audit";
import type { Database, Queries } from "../store/database";
import type { Vault } from "../store/vault";

export const hashOf = (key: string) => createHash("sha256").update(key).digest("hex");

/** The admin key of commands on the server's machine. Deriving it takes the encryption key, which opens everything. */
export const localKey = (vault: Vault): string => vault.derive("local-key");

const PUBLIC_COLUMNS = { id: true, name: true, role: true, agentId: true, hint: true, createdAt: true } as const;

const principalFrom = ({ id, name, role, agentId, projectId }: ApiKey): Principal => ({
  id: `key:${id}`,
  name,
  role: role as Role,
  agentId: agentId ?? undefined,
  projectId,
  limitedToProject: true,
});

const noSuchKey = () => new ReinsError("not_found", "There is no such key.");

function newSecret() {
  const key = `reins_${randomBytes(24).toString("base64url")}`;
  return { key, hash: hashOf(key), hint: key.slice(-4) };
}

/** Deletes the invitations and reset links that these keys made, so that their former holders cannot regain access. */
const deleteLinksMadeBy = (db: Queries, ids: string[]) =>
  db.invitation.deleteMany({ where: { by: { in: ids.map((id) => `key:${id}`) } } });

export const revokeKeyStatements = (db: Queries, ids: string[]) => [
  db.apiKey.deleteMany({ where: { id: { in: ids } } }),
  deleteLinksMadeBy(db, ids),
];

/** Only hashes are stored. A key is looked up at each use, so a revocation applies at once in every process. */
export class ApiKeys {
  readonly #builtIn = new Map<string, Principal>();

  constructor(
    private readonly db: Database,
    vault: Vault,
    adminKey?: string,
  ) {
    // These two keys work in every project. The request chooses which.
    const admin = { role: "admin", projectId: FIRST_PROJECT } as const;
    this.#builtIn.set(hashOf(localKey(vault)), { ...COMMAND_LINE, ...admin });
    if (adminKey) this.#builtIn.set(hashOf(adminKey), { id: "key:admin", name: "REINS_ADMIN_KEY", ...admin });
  }

  async principalOf(key: string): Promise<Principal | undefined> {
    const hash = hashOf(key);
    if (this.#builtIn.has(hash)) return this.#builtIn.get(hash);
    const row = await this.db.apiKey.findUnique({ where: { hash } });
    return row ? principalFrom(row) : undefined;
  }

  list(projectId: string) {
    return this.db.apiKey.findMany({ where: { projectId }, select: PUBLIC_COLUMNS, orderBy: { createdAt: "desc" } });
  }

  async create(projectId: string, name: string, role: Role, agentId?: string) {
    const { key, ...stored } = newSecret();
    const data = { id: randomUUID(), projectId, name, role, agentId, ...stored };
    return { ...(await this.db.apiKey.create({ data, select: PUBLIC_COLUMNS })), key };
  }

  /** Gives the key a new secret. Its id stays, because runs, conversations and idempotency keys belong to the id. */
  async replace(projectId: string, id: string) {
    const { db } = this;
    if (!(await db.apiKey.count({ where: { id, projectId } }))) throw noSuchKey();
    const { key, ...stored } = newSecret();
    const data = { ...stored, createdAt: new Date() };
    const [[row]] = await db.$transaction([
      db.apiKey.updateManyAndReturn({ where: { id }, data, select: PUBLIC_COLUMNS }),
      deleteLinksMadeBy(db, [id]),
    ]);
    if (!row) throw noSuchKey();
    return { ...row, key };
  }

  async revoke(projectId: string, id: string): Promise<{ name: string }> {
    const row = await this.db.apiKey.findUnique({ where: { id, projectId } });
    if (!row) throw noSuchKey();
    await this.db.$transaction(revokeKeyStatements(this.db, [id]));
    return { name: row.name };
  }
}

/**
 * For each key's id, who was shown its current secret, according to the audit log. If key A was used to make key B,
 * the maker of A counts as the maker of B.
 */
export async function keyMakers(db: Queries): Promise<Map<string, Actor>> {
  const entries = await db.auditEntry.findMany({
    where: { action: { in: ["keys.create", "keys.replace"] } },
    orderBy: { id: "asc" },
  });
  const makers = new Map<string, Actor>();
  for (const { actorId, actor, details } of entries) {
    const maker = makers.get(actorId.replace(/^key:/, "")) ?? { id: actorId, name: actor };
    makers.set(parseJson<{ id: string }>(details).id, maker);
  }
  return makers;
}

/** The keys that someone made, without those that their maker's role in the key's project still covers. */
export async function keysMadeBy(db: Queries, { id }: Actor, roles = new Map<string, Rank>()) {
  const makers = await keyMakers(db);
  const select = { id: true, name: true, role: true, projectId: true };
  const keys = await db.apiKey.findMany({ select, orderBy: { name: "asc" } });
  return keys.filter(
    (key) => makers.get(key.id)?.id === id && !allows(roles.get(key.projectId) ?? "member", key.role as Role),
  );
}
