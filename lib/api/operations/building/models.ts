import { z } from "zod";
import { saving } from "../../../building/catalog/edits";
import { modelKeepingSecret, publicModel } from "../../../building/catalog/secrets";
import { name } from "../../../core/definitions/fields";
import { modelSchema, priceListEntrySchema } from "../../../core/definitions/model";
import { PROVIDERS } from "../../../core/definitions/providers";
import { ReinsError } from "../../../core/errors";
import { listModelIds, testModel } from "../../../engine/models/check-model";
import { priceListEntryFor } from "../../../engine/models/price-list";
import type { Catalog } from "../../../store/definitions/catalog";
import type { Entry } from "../../../store/definitions/entry";
import { OF_THE_INSTALLATION, operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { byName, commonOperations, stamp, stampOf, stampOnSave } from "./definitions";
import { sharedField, sharedOf } from "./shared-field";
import { sharingOperations } from "./sharing";

const OPENAI = { name: "OpenAI", model: "gpt-5.4-mini" };

const storedModel = modelSchema
  .omit({ apiKey: true })
  .extend({ ...stamp, hasSecret: z.boolean(), shared: sharedField, listed: priceListEntrySchema });

const show = async (catalog: Catalog, entry: Entry<"model">) => ({
  ...stampOf(entry),
  ...publicModel(entry.spec),
  shared: sharedOf(catalog, entry),
  listed: await priceListEntryFor(entry.spec),
});

const savedAs = name
  .optional()
  .describe("A stored model whose key is used, if none is given and the origin is the same.");

const storedAs = (catalog: Catalog, name?: string) => (name ? catalog.find("model", name)?.spec : undefined);

export const models = {
  ...commonOperations("model", "admin"),
  ...sharingOperations("model"),

  list: operation("builder", "GET /models", "List models")
    .input(z.object(paging))
    .output(pageSchema(storedModel))
    .handler(async ({ input, context }) => {
      const page = pageOf(context.catalog.list("model"), input, (entry) => show(context.catalog, entry));
      return { ...page, items: await Promise.all(page.items) };
    }),

  get: operation("builder", "GET /models/{name}", "Read a model")
    .input(byName)
    .output(storedModel)
    .handler(({ input, context: { catalog } }) => show(catalog, catalog.get("model", input.name))),

  save: operation("admin", "PUT /models/{name}", "Create or replace a model")
    .input(
      modelSchema.extend({
        ...stampOnSave,
        hasSecret: z.boolean().optional().describe("Ignored."),
        shared: sharedField.describe("Ignored."),
        listed: priceListEntrySchema.optional().describe("Ignored."),
      }),
    )
    .output(storedModel)
    .handler(
      async ({
        input: { id, name, revision, updatedAt, hasSecret, shared, listed, ...model },
        context: { catalog },
      }) => {
        await catalog.edit(() =>
          saving(catalog, "model", name, modelKeepingSecret(model, catalog.find("model", name)?.spec), revision),
        );
        return show(catalog, catalog.get("model", name));
      },
    ),

  available: operation("admin", "POST /previews/model-list", "List the models that a provider offers")
    .input(modelSchema.pick({ provider: true, format: true, baseUrl: true, apiKey: true }).extend({ savedAs }))
    .output(z.object({ items: z.array(z.string()) }))
    .handler(async ({ input: { savedAs, ...endpoint }, context }) => ({
      items: await listModelIds(
        modelKeepingSecret({ ...endpoint, model: "" }, storedAs(context.catalog, savedAs)),
        context.disconnected(),
      ),
    })),

  listed: operation("builder", "POST /previews/model-prices", "Look up a model's prices and context window")
    .input(modelSchema.pick({ baseUrl: true, model: true }))
    .output(priceListEntrySchema)
    .handler(({ input }) => priceListEntryFor(input)),

  test: operation("admin", "POST /previews/model-test", "Find out what a draft model and its server can do")
    .input(modelSchema.extend({ savedAs }))
    .output(
      z.object({
        ok: z.boolean(),
        callsTools: z.boolean().describe("Whether the model made the native tool call that the test asked for."),
        enforcesSchemas: z
          .boolean()
          .optional()
          .describe("Whether the server enforced a reply schema. Save this with the model. Left out if unknown."),
        reasoningSummaries: z
          .boolean()
          .optional()
          .describe("False if the provider refused to summarise reasoning. Save this with the model."),
        message: z.string(),
        ms: z.number(),
      }),
    )
    .handler(({ input: { savedAs, ...model }, context }) =>
      testModel(modelKeepingSecret(model, storedAs(context.catalog, savedAs)), context.disconnected()),
    ),

  addFromEnvironment: operation("admin", "POST /imports/openai-key", "Add OpenAI with the server's OPENAI_API_KEY")
    .output(storedModel)
    .meta(OF_THE_INSTALLATION)
    .handler(async ({ context: { catalog, openAiKey } }) => {
      if (!openAiKey) throw new ReinsError("not_found", "OPENAI_API_KEY was not set when Reins started.");
      const model = {
        provider: "openai",
        baseUrl: PROVIDERS.openai.baseUrl,
        model: OPENAI.model,
        apiKey: openAiKey,
      } as const;
      await catalog.edit(() => saving(catalog, "model", OPENAI.name, model, 0));
      return show(catalog, catalog.get("model", OPENAI.name));
    }),
};
