import { z } from "zod";
import { email, password } from "../../../access/credentials";
import { invalid } from "../../../core/errors";
import { ROLES, type Role } from "../../../core/roles";
import { ENDS_ACCESS, OF_NO_AGENT, operation } from "../../operation";

export const account = {
  get: operation("chat", "GET /me", "Who is calling")
    .meta(OF_NO_AGENT)
    .output(
      z.object({
        name: z.string(),
        role: z.enum(ROLES),
        userId: z.string().optional().describe("Left out for a key."),
        email: z.string().optional().describe("Set once there is a password."),
        asksForPassword: z.boolean().optional().describe("Whether changing the password needs the present one."),
      }),
    )
    .handler(async ({ context: { principal, access, header } }) => ({
      ...principal,
      role: principal.role as Role,
      ...(principal.userId && (await (await access.sessions()).signInOf(header("cookie")))),
    })),

  setPassword: operation("chat", "PUT /me/password", "Set the email address and password to sign in with")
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
