import { z } from "zod";
import { saving } from "../../../building/catalog/edits";
import { connectionKeepingSecret, publicConnection, withSecretAdded } from "../../../building/catalog/secrets";
import { connectionSchema, secretValue } from "../../../core/definitions/connection";
import { stdioServers } from "../../../engine/tools/mcp/stdio-servers";
import { probe } from "../../../engine/tools/probe";
import type { Catalog } from "../../../store/definitions/catalog";
import type { Entry } from "../../../store/definitions/entry";
import { ofKind } from "../../../store/definitions/references";
import { operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { byName, commonOperations, stamp, stampOf, stampOnSave } from "./definitions";
import { sharedField, sharedOf } from "./shared-field";
import { sharingOperations } from "./sharing";

const storedConnection = connectionSchema.safeExtend({ ...stamp, hasSecret: z.boolean(), shared: sharedField });

const show = (catalog: Catalog, entry: Entry<"connection">) => ({
  ...stampOf(entry),
  ...publicConnection(entry.spec),
  shared: sharedOf(catalog, entry),
});

export const connections = {
  ...commonOperations("connection", "admin"),
  ...sharingOperations("connection"),

  list: operation("builder", "GET /connections", "List connections")
    .input(z.object(paging))
    .output(pageSchema(storedConnection))
    .handler(({ input, context: { catalog } }) =>
      pageOf(catalog.list("connection"), input, (entry) => show(catalog, entry)),
    ),

  get: operation("builder", "GET /connections/{name}", "Read a connection")
    .input(byName)
    .output(storedConnection)
    .handler(({ input, context: { catalog } }) => show(catalog, catalog.get("connection", input.name))),

  save: operation("admin", "PUT /connections/{name}", "Create or replace a connection")
    .input(
      connectionSchema.safeExtend({
        ...stampOnSave,
        hasSecret: z.boolean().optional().describe("Ignored."),
        shared: sharedField.describe("Ignored."),
      }),
    )
    .output(storedConnection)
    .handler(
      async ({ input: { id, name, revision, updatedAt, hasSecret, shared, ...connection }, context: { catalog } }) => {
        await catalog.edit(() =>
          saving(
            catalog,
            "connection",
            name,
            connectionKeepingSecret(connection, catalog.find("connection", name)?.spec),
            revision,
          ),
        );
        return show(catalog, catalog.get("connection", name));
      },
    ),

  addSecret: operation("builder", "POST /connections/{name}/secrets", "Add a new secret for a tool to send")
    .input(
      z.strictObject({
        name: byName.shape.name,
        secret: z.string().describe("What to call it. A name that is taken gets a number."),
        value: secretValue.min(1, "A value is needed"),
      }),
    )
    .output(z.object({ secret: z.string().describe("Its name, for a tool's `bindings`.") }))
    .handler(async ({ input: { name, secret: wanted, value }, context: { catalog } }) => {
      let secret = wanted;
      await catalog.edit(() => {
        const added = withSecretAdded(ofKind(catalog.get("connection", name), "http"), wanted, value);
        secret = added.name;
        return saving(catalog, "connection", name, added.connection);
      });
      return { secret };
    }),

  test: operation("admin", "POST /connections/{name}/test", "Check that a connection works")
    .input(byName.extend({ draft: connectionSchema.optional().describe("Unsaved edits to test.") }))
    .output(z.object({ ok: z.boolean(), message: z.string() }))
    .handler(({ input: { name, draft }, context: { catalog, disconnected } }) =>
      probe(
        draft
          ? connectionKeepingSecret(draft, catalog.find("connection", name)?.spec)
          : catalog.get("connection", name).spec,
        disconnected(),
      ),
    ),

  stdioServers: operation("admin", "GET /mcp-servers", "List the local MCP servers in the operator's config file")
    .output(z.object({ items: z.array(z.object({ name: z.string() })) }))
    .handler(() => ({ items: [...stdioServers().keys()].map((name) => ({ name })) })),
};
