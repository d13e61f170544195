import { z } from "zod";
import { userKey } from "../../../core/users";
import { Download } from "../../../platform/http/download";
import { eraseUser, planErasure } from "../../../quality/history/users/erase";
import { exportUser } from "../../../quality/history/users/export";
import { findUsers, referenceOf } from "../../../quality/history/users/records";
import { recordAction } from "../../../store/audit";
import { operation, UNAUDITED } from "../../operation";
import { user } from "../../shapes";

const erasure = z.object({
  runs: z.int().describe("With inner runs and forks."),
  unfinished: z.int().describe("The runs that are stopped first."),
  conversations: z.int(),
  tests: z.array(z.object({ agent: z.string(), name: z.string() })).describe("The tests kept from the user's runs."),
  reference: z.string().describe("What the audit log calls the user."),
});

/** These operations write their own entries in the audit log, because the usual entry would hold the user's id. */
export const users = {
  find: operation("operator", "GET /users", "Find the users for whom runs have acted, by id or email address")
    .input(z.object({ user: userKey.shape.id.describe("An id or an email address.") }))
    .output(
      z.object({
        items: z.array(user.extend({ origin: z.string().describe("The issuer, in words."), runs: z.int() })),
      }),
    )
    .handler(async ({ input, context }) => ({ items: await findUsers(context, input.user) })),

  export: operation("operator", "GET /exports/user", "Download everything about a user, as JSON")
    .input(z.object(userKey.shape))
    .handler(async ({ input, context }) => {
      const reference = referenceOf(context, input);
      await recordAction(context.db, context.principal, "users.export", { id: reference });
      return new Download(`user-${reference}.json`, "application/json", exportUser(context, input));
    }),

  previewErasure: operation("builder", "POST /previews/user-erasure", "Show what erasing a user would delete")
    .input(userKey)
    .output(erasure)
    .handler(({ input, context }) => planErasure(context, input)),

  erase: operation("builder", "POST /user-erasures", "Stop a user's runs, and delete everything about the user")
    .meta(UNAUDITED)
    .input(userKey.extend({ deleteTests: z.boolean().default(false).describe("Also the tests kept from their runs.") }))
    .output(erasure)
    .handler(async ({ input: { deleteTests, ...user }, context }) => {
      const erased = await eraseUser(context, user, deleteTests);
      await recordAction(context.db, context.principal, "users.erase", { id: erased.reference, deleted: erased.runs });
      return erased;
    }),
};
