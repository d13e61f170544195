import { z } from "zod";
import { Refusal } from "../../core/refusal";
import { ROLES, type Role } from "../../core/roles";
import { OF_NO_AGENT, operation } from "../operation";

export const account = {
  get: operation("chat", "GET /me", "Who is calling")
    .meta(OF_NO_AGENT)
    .output(
      z.object({
        name: z.string(),
        role: z.enum(ROLES),
        email: z.string().optional().describe("Set once there is a password."),
      }),
    )
    .handler(async ({ context: { principal, db } }) => {
      const user =
        principal.userId && (await db.user.findFirst({ where: { id: principal.userId, accounts: { some: {} } } }));
      return { ...principal, role: principal.role as Role, email: user ? user.email : undefined };
    }),

  setPassword: operation("chat", "PUT /me/password", "Set the email address and password to sign in with")
    .input(z.strictObject({ email: z.email(), password: z.string().min(10, "Use at least 10 characters").max(128) }))
    .handler(async ({ input, context: { principal, access } }) => {
      if (!principal.userId) throw new Refusal("forbidden", "An API key has no password. Sign in first.");
      await (await access.sessions()).setPassword(principal.userId, input.email, input.password);
    }),
};
