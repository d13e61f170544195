import { randomBytes } from "node:crypto";
import { parseJson, stringifyJson } from "../../core/json/json";
import type { Actor } from "../../core/run/events";
import type { Verification } from "../../generated/prisma/client";
import type { Claims } from "./claims";
import { isSameRequest, type SsoSettings, type SsoStores } from "./settings";

export const TEST_MINUTES = 30;

/** A real sign-in with settings that need not be saved. It ends with `claims` or a `problem`, and makes no session. */
export type TestSignIn = { id: string; settings: SsoSettings; claims?: Claims; problem?: string };

const identifierOf = (admin: Actor) => `sso-test/${admin.id}`;

/** It is kept in the database, because the provider may send the browser back to another server. */
export async function createTest({ db, vault }: SsoStores, admin: Actor, settings: SsoSettings): Promise<string> {
  const id = randomBytes(24).toString("base64url");
  await db.verification.deleteMany({ where: { expiresAt: { lt: new Date() } } });
  await db.verification.create({
    data: {
      id,
      identifier: identifierOf(admin),
      value: vault.seal(stringifyJson({ id, settings })),
      expiresAt: new Date(Date.now() + TEST_MINUTES * 60_000),
    },
  });
  return id;
}

/** The newest comes first. Tests from before a rotation of the key cannot be read, and are left out. */
async function findTests({ db, vault }: SsoStores, where: Partial<Verification>): Promise<TestSignIn[]> {
  const rows = await db.verification.findMany({
    where: { ...where, expiresAt: { gt: new Date() } },
    orderBy: { createdAt: "desc" },
  });
  return rows.filter(({ value }) => vault.hasSealed(value)).map(({ value }) => parseJson(vault.open(value)));
}

export const findOwnTest = async (stores: SsoStores, admin: Actor, id: string): Promise<TestSignIn | undefined> =>
  (await findTests(stores, { identifier: identifierOf(admin) })).find((test) => test.id === id);

export async function findUnfinishedTest(stores: SsoStores, id: string): Promise<TestSignIn | undefined> {
  if (!/^[\w-]+$/.test(id)) return undefined;
  return (await findTests(stores, { id })).find(({ claims, problem }) => !claims && !problem);
}

/** The claims of each recent test by this admin that asked the provider what `settings` would ask. */
export const testedClaims = async (stores: SsoStores, admin: Actor, settings: SsoSettings): Promise<Claims[]> =>
  (await findTests(stores, { identifier: identifierOf(admin) })).flatMap((test) =>
    test.claims && isSameRequest(test.settings, settings) ? [test.claims] : [],
  );

export const finishTest = ({ db, vault }: SsoStores, test: TestSignIn) =>
  db.verification.updateMany({ where: { id: test.id }, data: { value: vault.seal(stringifyJson(test)) } });
