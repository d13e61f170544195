import { z } from "zod";
import { duplicating } from "../../../building/catalog/edits";
import { renaming, renamingInRows } from "../../../building/catalog/renaming";
import { consequencesOfDeleting, deleting } from "../../../building/publishing/deletion";
import { name } from "../../../core/definitions/fields";
import type { Kind } from "../../../core/definitions/kinds";
import type { Role } from "../../../core/roles";
import type { Entry } from "../../../store/definitions/entry";
import { usersOf } from "../../../store/definitions/references";
import { operation } from "../../operation";

export const byName = z.object({ name });

export const note = z
  .string()
  .trim()
  .max(2000)
  .regex(/^(?:[^\p{Cc}\p{Cs}]|[\t\r\n])*$/u, "A note cannot hold control characters");

/** The metadata fields of a stored definition. */
export const stamp = {
  id: z.string().describe("Stays the same through renames."),
  name,
  revision: z.int(),
  updatedAt: z.string(),
};

export const stampOf = ({ id, name, revision, updatedAt }: Entry) => ({
  id,
  name,
  revision,
  updatedAt: updatedAt.toISOString(),
});

/** The metadata fields on a PUT, which must accept whatever a GET returned. */
export const stampOnSave = {
  id: z.string().optional().describe("Ignored."),
  name,
  revision: z.int().nonnegative().optional().describe("Replace only this revision. With 0, only create."),
  updatedAt: z.string().optional().describe("Ignored."),
};

/** The operations that are the same for models, connections, tools and agents. */
export const commonOperations = (kind: Kind, role: Role) => ({
  remove: operation(role, `DELETE /${kind}s/{name}`, `Delete the ${kind}, unless something needs it`)
    .input(byName.strict())
    .handler(({ input: { name }, context }) =>
      context.catalog.edit(() => deleting(context, context.catalog.get(kind, name))),
    ),

  deletion: operation(
    role,
    `GET /${kind}s/{name}/deletion`,
    `Say what deleting the ${kind} would do. Fails if the deletion would fail`,
  )
    .input(byName)
    .output(z.object({ consequences: z.array(z.string()) }))
    .handler(async ({ input: { name }, context }) => ({
      consequences: await consequencesOfDeleting(context, context.catalog.get(kind, name)),
    })),

  rename: operation(role, `POST /${kind}s/{name}/rename`, `Rename the ${kind}, and every reference to it`)
    .input(z.strictObject({ name, to: name }))
    .handler(({ input: { name, to }, context, context: { catalog } }) =>
      catalog.edit(async () => ({
        ...renaming(catalog, kind, name, to),
        along: await renamingInRows(context, catalog.get(kind, name), to),
      })),
    ),

  duplicate: operation(role, `POST /${kind}s/{name}/duplicate`, `Copy the ${kind} under another name`)
    .input(z.strictObject({ name, to: name }))
    .handler(({ input, context: { catalog } }) => catalog.edit(() => duplicating(catalog, kind, input.name, input.to))),

  users: operation("builder", `GET /${kind}s/{name}/users`, `List the agents and tools that use the ${kind}`)
    .input(byName)
    .output(z.object({ items: z.array(z.object({ kind: z.string(), name })) }))
    .handler(({ input, context: { catalog } }) => ({ items: usersOf(catalog, catalog.get(kind, input.name)) })),
});
