import { z } from "zod";
import { name } from "../../core/definitions/fields";
import { Refusal } from "../../core/refusal";
import { ROLES } from "../../core/roles";
import { operation } from "../operation";
import { pageOf, pageSchema, paging } from "../paging";

export const account = {
  get: operation("builder", "GET /me", "Who is calling")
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
      return { ...principal, email: user ? user.email : undefined };
    }),

  setPassword: operation("builder", "PUT /me/password", "Set the email address and password to sign in with")
    .input(z.strictObject({ email: z.email(), password: z.string().min(10, "Use at least 10 characters").max(128) }))
    .handler(async ({ input, context: { principal, access } }) => {
      if (!principal.userId) throw new Refusal("forbidden", "An API key has no password. Sign in first.");
      await (await access.sessions()).setPassword(principal.userId, input.email, input.password);
    }),
};

const key = z.object({
  id: z.string(),
  name: z.string(),
  role: z.string(),
  hint: z.string().describe("Its last characters."),
  createdAt: z.string(),
});

const dated = <Row extends { createdAt: Date }>(row: Row) => ({ ...row, createdAt: row.createdAt.toISOString() });

export const keys = {
  list: operation("admin", "GET /keys", "List API keys")
    .input(z.object(paging))
    .output(pageSchema(key))
    .handler(async ({ input, context }) => pageOf(await context.access.keys.list(), input, dated)),

  create: operation("admin", "POST /keys", "Create an API key, which is shown only this once")
    .input(z.strictObject({ name, role: z.enum(ROLES).default("builder") }))
    .output(key.extend({ key: z.string() }))
    .handler(async ({ input, context }) => dated(await context.access.keys.create(input.name, input.role))),

  revoke: operation("admin", "DELETE /keys/{id}", "Revoke an API key")
    .input(z.object({ id: z.string() }))
    .handler(({ input, context }) => context.access.keys.revoke(input.id)),
};
