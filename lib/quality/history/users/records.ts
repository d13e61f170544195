// What a project has recorded about a user. Finding, exporting and erasing all select through this file.

import type { Test } from "../../../core/definitions/test";
import { parseJson } from "../../../core/json/json";
import { PEOPLE, TEST_USERS, type UserKey } from "../../../core/users";
import type { Prisma } from "../../../generated/prisma/client";
import { actorNamer } from "../../../store/audit";
import type { Stores } from "../../../store/stores";
import { ofUsersCalled } from "../filter";

const USERS_FOUND = 20;

/** The user's runs, with the inner runs and forks that acted for them. */
export function runsOfUser({ catalog: { projectId } }: Stores, { issuer, id }: UserKey): Prisma.RunWhereInput {
  // Before runs had users, a person's runs named them only as their starter. A fork has no `via`, and may be of anyone's run.
  const earlier = issuer === PEOPLE ? [{ startedBy: `user:${id}`, userId: null, via: { not: null } }] : [];
  return { projectId, OR: [{ userIssuer: issuer, userId: id }, ...earlier] };
}

/** The runs of the tests that were kept from the user's runs. */
export const runsOfKeptTests = (stores: Stores, { id }: UserKey): Prisma.RunWhereInput => ({
  ...runsOfUser(stores, { issuer: TEST_USERS, id }),
  kind: "test",
});

export async function testsKeptFrom({ db, catalog }: Stores, { issuer, id }: UserKey) {
  const rows = await db.test.findMany({ where: { spec: { contains: '"copiedFrom"' } }, orderBy: { name: "asc" } });
  return rows.flatMap(({ agentId, name, spec }) => {
    const agent = catalog.withId("agent", agentId);
    const test = parseJson<Test>(spec);
    return agent && test.user?.copiedFrom === issuer && test.user.id === id
      ? { agentId, agent: agent.name, name, test }
      : [];
  });
}

/** Stands for a user in the audit log. It takes the encryption key to work it out, so guessing ids does not reverse it. */
export const referenceOf = ({ vault }: Stores, { issuer, id }: UserKey): string =>
  Buffer.from(vault.derive(`user\n${issuer}\n${id}`), "base64url").toString("hex", 0, 8);

async function issuerInWords({ db, catalog }: Stores, issuer: string): Promise<string> {
  if (issuer === PEOPLE) return "Signs in to Reins";
  if (issuer === TEST_USERS) return "Test user";
  if (issuer.startsWith("key:")) return `Vouched for by ${(await actorNamer(db))(issuer).name}`;
  const agent = catalog.withId("agent", issuer.replace("site:", ""));
  return `Customer in the chat of ${agent?.name ?? "a deleted agent"}`;
}

/** The users who have this id or email address, as their latest runs describe them. */
export async function findUsers(stores: Stores, idOrEmail: string) {
  const { db, catalog } = stores;
  const groups = await db.run.groupBy({
    by: ["userIssuer", "userId"],
    where: { projectId: catalog.projectId, ...ofUsersCalled(idOrEmail) },
    orderBy: [{ userIssuer: "asc" }, { userId: "asc" }],
    take: USERS_FOUND,
  });
  const users = [];
  for (const { userIssuer, userId } of groups) {
    const user = { issuer: userIssuer as string, id: userId as string };
    const where = runsOfUser(stores, user);
    const latest = await db.run.findFirst({
      where,
      select: { userName: true, userEmail: true },
      orderBy: { createdAt: "desc" },
    });
    users.push({
      ...user,
      name: latest?.userName ?? undefined,
      email: latest?.userEmail ?? undefined,
      origin: await issuerInWords(stores, user.issuer),
      runs: await db.run.count({ where }),
    });
  }
  return users;
}
