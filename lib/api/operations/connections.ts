import { z } from "zod";
import { saving } from "../../catalog/edits";
import { connectionKeepingSecret, publicConnection } from "../../catalog/secrets";
import { connectionSchema } from "../../core/definitions/connection";
import type { Entry } from "../../store/catalog";
import { operation } from "../operation";
import { pageOf, pageSchema, paging } from "../paging";
import { byName, commonOperations, stamp, stampOf, stampOnSave } from "./definitions";

const storedConnection = connectionSchema.extend({ ...stamp, hasSecret: z.boolean() });

const show = (entry: Entry<"connection">) => ({ ...stampOf(entry), ...publicConnection(entry.spec) });

export const connections = {
  ...commonOperations("connection", "admin"),

  list: operation("builder", "GET /connections", "List connections")
    .input(z.object(paging))
    .output(pageSchema(storedConnection))
    .handler(({ input, context }) => pageOf(context.catalog.list("connection"), input, show)),

  get: operation("builder", "GET /connections/{name}", "Read a connection")
    .input(byName)
    .output(storedConnection)
    .handler(({ input, context }) => show(context.catalog.get("connection", input.name))),

  save: operation("admin", "PUT /connections/{name}", "Create or replace a connection")
    .input(connectionSchema.extend({ ...stampOnSave, hasSecret: z.boolean().optional().describe("Ignored.") }))
    .output(storedConnection)
    .handler(async ({ input: { name, revision, updatedAt, hasSecret, ...connection }, context: { catalog } }) => {
      await catalog.edit(() =>
        saving(
          catalog,
          "connection",
          name,
          connectionKeepingSecret(connection, catalog.find("connection", name)?.spec),
          revision,
        ),
      );
      return show(catalog.get("connection", name));
    }),
};
