import { z } from "zod";
import { emailOf } from "../../../access/credentials";
import { groupMember, projectRolesOf } from "../../../access/memberships";
import { admissionOf } from "../../../access/sso/admission";
import { type Claims, claimAt, profileOf } from "../../../access/sso/claims";
import { type Admin, consequencesOfTurningOff, saveSso, startTest, turnOffSso } from "../../../access/sso/set-up";
import { issuerOf, readSso, redirectUrl, type SsoSettings, ssoInput, startUrl } from "../../../access/sso/settings";
import { findOwnTest, TEST_MINUTES } from "../../../access/sso/test-sign-ins";
import { jsonObject } from "../../../core/definitions/fields";
import { ReinsError } from "../../../core/errors";
import { actorOf, PROJECT_ROLES } from "../../../core/roles";
import { SSO_REFUSALS } from "../../../core/sso";
import { type Context, ENDS_ACCESS, OF_THE_INSTALLATION, operation, UNAUDITED } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";

const ofTheInstallation = (route: Parameters<typeof operation>[1], summary: string) =>
  operation("admin", route, summary).meta(OF_THE_INSTALLATION);

const byId = z.strictObject({ id: z.string().regex(/^[\w-]{1,64}$/, "Not an id") });

const projectRole = z.enum(PROJECT_ROLES);

const setUp = z.object({
  redirectUrl: z.string().describe("Register this with the identity provider."),
  settings: ssoInput.omit({ clientSecret: true }).strip().optional().describe("Left out while single sign-on is off."),
});

const removedPerson = z.object({ id: z.string(), name: z.string(), email: z.string().nullable() });

const testResult = z.object({
  status: z.enum(["waiting", "passed", "failed"]),
  problem: z.string().optional(),
  claims: jsonObject.optional(),
  person: z
    .object({
      account: z.enum(["new", "linked", "known"]).describe('"linked" takes over the account with the same address.'),
      name: z.string(),
      email: z.string().optional(),
      groups: z.array(z.string()),
      admin: z.boolean(),
      roles: z.array(z.object({ project: z.string(), role: projectRole })),
    })
    .optional()
    .describe("What a real sign-in would give."),
  warnings: z.array(z.string()).optional(),
});

async function adminOf({ principal, access, header }: Context): Promise<Admin> {
  const session = principal.userId ? await (await access.sessions()).kindOf(header("cookie")) : undefined;
  return { ...actorOf(principal), session };
}

async function resultOf(
  { db, definitions }: Context,
  settings: SsoSettings,
  claims: Claims,
): Promise<z.input<typeof testResult>> {
  const admission = await admissionOf(db, settings, claims);
  if ("refusal" in admission) return { status: "failed", problem: SSO_REFUSALS[admission.refusal], claims };
  const { account, person } = admission;
  const { email, groups } = profileOf(claims, settings);
  const { groupsClaim } = settings;
  const roleById = await projectRolesOf(db, person);
  const roles = definitions.projects().flatMap(({ id, name }) => {
    const role = roleById.get(id);
    return role ? [{ project: name, role: projectRole.parse(role) }] : [];
  });
  const warnings: string[] = [];
  if (!email) warnings.push("The provider sent no verified email address, so Reins stores none and links no account.");
  else if (email !== person.email) warnings.push(`Someone else signs in as ${email}, so this person does not get it.`);
  if (groupsClaim && claimAt(claims, groupsClaim) === undefined)
    warnings.push(
      `The provider sent no "${groupsClaim}" claim. It may need another scope, or this person has no groups.`,
    );
  const shown = { account, name: person.name, email: emailOf(person), groups, admin: person.role === "admin", roles };
  return { status: "passed", claims, person: shown, warnings };
}

export const sso = {
  get: ofTheInstallation("GET /sso", "Read the settings of single sign-on")
    .output(setUp)
    .handler(async ({ context }) => ({
      redirectUrl: redirectUrl(context.access.publicUrl),
      settings: await readSso(context),
    })),

  save: ofTheInstallation("PUT /sso", "Turn on single sign-on, or change its settings")
    .meta(ENDS_ACCESS)
    .meta(UNAUDITED)
    .input(ssoInput)
    .output(setUp)
    .handler(async ({ input, context }) => ({
      redirectUrl: redirectUrl(context.access.publicUrl),
      settings: await saveSso(context, await adminOf(context), input),
    })),

  deletion: ofTheInstallation("GET /sso/deletion", "Say what turning off single sign-on would do")
    .output(z.object({ consequences: z.array(z.string()) }))
    .handler(async ({ context }) => ({
      consequences: await consequencesOfTurningOff(context, await adminOf(context)),
    })),

  remove: ofTheInstallation("DELETE /sso", "Turn off single sign-on").handler(({ context }) => turnOffSso(context)),

  startTest: ofTheInstallation("POST /sso/tests", "Begin a sign-in that tries these settings, and changes nothing")
    .meta(UNAUDITED)
    .input(ssoInput)
    .output(z.object({ id: z.string(), url: z.string().describe("Open this in a browser. It works once.") }))
    .handler(async ({ input, context }) => {
      const id = await startTest(context, context.principal, input);
      return { id, url: `${startUrl(context.access.publicUrl)}?test=${id}` };
    }),

  testResult: ofTheInstallation("GET /sso/tests/{id}", "Read the result of a test that the caller began")
    .input(byId)
    .output(testResult)
    .handler(async ({ input: { id }, context }) => {
      const test = await findOwnTest(context, context.principal, id);
      if (!test)
        throw new ReinsError("not_found", `There is no such test. A test is kept for ${TEST_MINUTES} minutes.`);
      if (test.claims) return resultOf(context, test.settings, test.claims);
      return { status: test.problem ? "failed" : "waiting", problem: test.problem };
    }),

  groupRoles: ofTheInstallation("GET /group-roles", "List the roles of groups in all projects")
    .input(z.object(paging))
    .output(pageSchema(z.object({ name: z.string(), project: z.string(), role: projectRole })))
    .handler(async ({ input, context: { db } }) => {
      const prefix = groupMember("");
      const rows = await db.membership.findMany({
        where: { member: { startsWith: prefix } },
        include: { project: true },
        orderBy: [{ member: "asc" }, { project: { name: "asc" } }],
      });
      return pageOf(rows, input, ({ member, project, role }) => ({
        name: member.slice(prefix.length),
        project: project.name,
        role: projectRole.parse(role),
      }));
    }),

  removedPeople: ofTheInstallation("GET /sso/removed-people", "List the removed people whom single sign-on keeps out")
    .input(z.object(paging))
    .output(pageSchema(removedPerson))
    .handler(async ({ input, context }) => {
      const settings = await readSso(context);
      const where = settings && { userId: null, issuer: issuerOf(settings) };
      const rows = where ? await context.db.ssoAccount.findMany({ where, orderBy: { name: "asc" } }) : [];
      return pageOf(rows, input, (row) => row);
    }),

  allowAgain: ofTheInstallation("DELETE /sso/removed-people/{id}", "Let a removed person sign in again, as a newcomer")
    .input(byId)
    .output(removedPerson)
    .handler(async ({ input: { id }, context: { db } }) => {
      const where = { id, userId: null };
      const row = await db.ssoAccount.findFirst({ where });
      if (!row) throw new ReinsError("not_found", "There is no such removed person.");
      await db.ssoAccount.deleteMany({ where });
      return row;
    }),
};
