import { ReinsError } from "../../core/errors";
import { parseJson, sameJson } from "../../core/json/json";
import { actorOf } from "../../core/roles";
import type { Actor } from "../../core/run/events";
import { count } from "../../core/text/words";
import { recordAction } from "../../store/audit";
import type { Queries } from "../../store/database";
import { withLock } from "../../store/locks";
import type { GlobalStores } from "../../store/stores";
import { emailOf } from "../credentials";
import { PASSWORD_SESSIONS, type SessionKind, SSO_SESSIONS } from "../session-kinds";
import { admissionOf, domainRefusal, isInAdminGroup } from "./admission";
import { issuerOf, readSso, type SsoInput, type SsoSettings, type SsoStores, withSecret, writeSso } from "./settings";
import { endAdminRole } from "./sign-in";
import { createTest, testedClaims } from "./test-sign-ins";

type Stores = Pick<GlobalStores, "db" | "vault">;

/** Who changes the settings. An API key has no session. */
export type Admin = Actor & { session?: SessionKind };

const peopleOf = (settings: SsoSettings) => ({ ssoAccounts: { some: { issuer: issuerOf(settings) } } });

const ADMINS_BY_GROUP = { role: "admin", ssoAccounts: { some: { madeAdmin: true } } };

/** Throws unless a provider answers at the issuer. The library is loaded only now, since most servers never need it. */
async function checkedSettings(stores: Stores, input: SsoInput): Promise<SsoSettings> {
  const settings = withSecret(input, await readSso(stores));
  await (await import("./provider")).discover(settings);
  return settings;
}

export const startTest = async (stores: Stores, admin: Actor, input: SsoInput): Promise<string> =>
  createTest(stores, admin, await checkedSettings(stores, input));

/** Once people depend on the settings, a change needs a test. A key cannot sign in, but it can always undo its change. */
async function checkNobodyIsLockedOut(stores: SsoStores, admin: Admin, settings: SsoSettings, stored?: SsoSettings) {
  if (!admin.session || sameJson({ ...stored, name: "" }, { ...settings, name: "" })) return;
  const isInUse = stored && (await stores.db.user.count({ where: peopleOf(stored) })) > 0;
  if (settings.passwords && !isInUse) return;

  const needsAdmin = admin.session === "sso" || (admin.session === "password" && !settings.passwords);
  for (const claims of await testedClaims(stores, admin, settings)) {
    const admission = await admissionOf(stores.db, settings, claims);
    if ("person" in admission && (!needsAdmin || admission.person.role === "admin")) return;
  }
  throw new ReinsError(
    "conflict",
    `A mistake here would lock people out. Test these settings first, as someone ${needsAdmin ? "who would be an admin" : "whom they let in"}.`,
  );
}

/** Ends everything that the provider vouched for. People keep their accounts, and the roles that an admin gave them. */
async function endProvider(db: Queries) {
  await db.session.deleteMany({ where: SSO_SESSIONS });
  await db.user.updateMany({ data: { ssoGroups: "[]" } });
  for (const person of await db.user.findMany({ where: ADMINS_BY_GROUP })) await endAdminRole(db, person);
}

/** Takes away at once what the settings no longer allow. What they add waits for a person's next sign-in. */
async function enforce(db: Queries, settings: SsoSettings) {
  if (!settings.passwords) await db.session.deleteMany({ where: PASSWORD_SESSIONS });
  for (const person of await db.user.findMany({ where: ADMINS_BY_GROUP }))
    if (!isInAdminGroup(parseJson(person.ssoGroups), settings)) await endAdminRole(db, person);
  for (const person of await db.user.findMany({ where: peopleOf(settings) }))
    if (domainRefusal(emailOf(person), settings))
      await db.session.deleteMany({ where: { userId: person.id, ...SSO_SESSIONS } });
}

export async function saveSso(stores: Stores, admin: Admin, input: SsoInput): Promise<SsoSettings> {
  const settings = await checkedSettings(stores, input);
  await withLock(stores.db, "people", async (db) => {
    const locked = { db, vault: stores.vault };
    const stored = await readSso(locked);
    await checkNobodyIsLockedOut(locked, admin, settings, stored);
    if (stored && issuerOf(stored) !== issuerOf(settings)) await endProvider(db);
    await enforce(db, settings);
    await writeSso(locked, settings);

    const fields = Object.keys(settings) as (keyof SsoSettings)[];
    await recordAction(db, actorOf(admin), "sso.save", {
      origin: settings.issuer,
      groups: settings.adminGroups,
      updated: stored && fields.filter((field) => !sameJson(stored[field], settings[field])),
      note: settings.passwords ? undefined : "passwords off",
    });
  });
  return settings;
}

export const turnOffSso = ({ db, vault }: Stores): Promise<void> =>
  withLock(db, "people", async (db) => {
    await endProvider(db);
    await writeSso({ db, vault }, undefined);
  });

/** What `turnOffSso` would do. */
export async function consequencesOfTurningOff(stores: Stores, admin: Admin): Promise<string[]> {
  const settings = await readSso(stores);
  if (!settings) return [];
  const people = await stores.db.user.count({ where: peopleOf(settings) });
  const admins = await stores.db.user.count({ where: ADMINS_BY_GROUP });
  return [
    people > 0 &&
      `It signs out ${people === 1 ? "1 person" : `${people} people`}, and ends the groups that the provider gave them. To get back in, they need a password reset link.`,
    admins > 0 && `It takes the role away from ${count(admins, "admin")} who had it through a group.`,
    admin.session === "sso" && "You are signed out too. The owner's link still gets in.",
    !settings.passwords && "Passwords and invitations work again.",
    "The settings and the client secret are deleted.",
  ].filter((sentence) => sentence !== false);
}
