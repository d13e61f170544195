import { z } from "zod";
import { email, password } from "../../../access/credentials";
import { agentsInAllProjects } from "../../../channels/published-agents";
import { invalid } from "../../../core/errors";
import { ROLES } from "../../../core/roles";
import { ENDS_ACCESS, OF_NO_AGENT, operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";

const roleHere = z.enum(["member", ...ROLES]).describe('In this project. A "member" has no role here.');

export const account = {
  agents: operation(
    "member",
    "GET /me/agents",
    "List the published agents that the caller can chat with, in all projects",
  )
    .meta(OF_NO_AGENT)
    .input(z.object(paging))
    .output(pageSchema(z.object({ project: z.string(), name: z.string(), description: z.string().optional() })))
    .handler(async ({ input, context }) => pageOf(await agentsInAllProjects(context), input, (agent) => agent)),

  get: operation("member", "GET /me", "Who is calling")
    .meta(OF_NO_AGENT)
    .output(
      z.object({
        name: z.string(),
        role: roleHere,
        project: z
          .string()
          .optional()
          .describe("The project of this request. Left out if the caller has no role there."),
        groups: z.array(z.string()).optional(),
        userId: z.string().optional().describe("Left out for a key."),
        email: z.string().optional().describe("Set once there is a password, or by single sign-on."),
        asksForPassword: z.boolean().optional().describe("Whether changing the password needs the present one."),
        whyNoPassword: z.string().optional().describe("Set if single sign-on rules out a password."),
      }),
    )
    .handler(async ({ context: { principal, definitions, access, header } }) => ({
      ...principal,
      role: roleHere.parse(principal.role),
      project: principal.role === "member" ? undefined : definitions.project(principal.projectId)?.name,
      ...(principal.userId && (await (await access.sessions()).signInOf(header("cookie")))),
    })),

  setPassword: operation("member", "PUT /me/password", "Set the email address and password to sign in with")
    .meta(ENDS_ACCESS)
    .input(
      z.strictObject({
        email,
        password,
        currentPassword: z.string().max(128).optional().describe("Needed unless the session came from a sign-in link."),
      }),
    )
    .handler(async ({ input, context: { principal, access, header } }) => {
      if (!principal.userId) throw invalid("An API key has no password. Sign in first.");
      await (await access.sessions()).setPassword(header("cookie"), input);
    }),
};
