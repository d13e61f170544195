import { z } from "zod";
import { saving } from "../../catalog/edits";
import { modelKeepingSecret, publicModel } from "../../catalog/secrets";
import { name } from "../../core/definitions/fields";
import { modelSchema } from "../../core/definitions/model";
import { PROVIDERS } from "../../core/providers";
import { Refusal } from "../../core/refusal";
import { listModelIds, testModel } from "../../models/check-model";
import type { Catalog, Entry } from "../../store/catalog";
import { operation } from "../operation";
import { pageOf, pageSchema, paging } from "../paging";
import { byName, commonOperations, stamp, stampOf, stampOnSave } from "./definitions";

const OPENAI = { name: "OpenAI", model: "gpt-5.4-mini" };

const storedModel = modelSchema.omit({ apiKey: true }).extend({ ...stamp, hasSecret: z.boolean() });

const show = (entry: Entry<"model">) => ({ ...stampOf(entry), ...publicModel(entry.spec) });

const savedAs = name
  .optional()
  .describe("A stored model whose key is used, if none is given and the origin is the same.");

const storedAs = (catalog: Catalog, name?: string) => (name ? catalog.find("model", name)?.spec : undefined);

export const models = {
  ...commonOperations("model", "admin"),

  list: operation("builder", "GET /models", "List models")
    .input(z.object(paging))
    .output(pageSchema(storedModel))
    .handler(({ input, context }) => pageOf(context.catalog.list("model"), input, show)),

  get: operation("builder", "GET /models/{name}", "Read a model")
    .input(byName)
    .output(storedModel)
    .handler(({ input, context }) => show(context.catalog.get("model", input.name))),

  save: operation("admin", "PUT /models/{name}", "Create or replace a model")
    .input(modelSchema.extend({ ...stampOnSave, hasSecret: z.boolean().optional().describe("Ignored.") }))
    .output(storedModel)
    .handler(async ({ input: { id, name, revision, updatedAt, hasSecret, ...model }, context: { catalog } }) => {
      await catalog.edit(() =>
        saving(catalog, "model", name, modelKeepingSecret(model, catalog.find("model", name)?.spec), revision),
      );
      return show(catalog.get("model", name));
    }),

  available: operation("admin", "POST /previews/model-list", "List the models that a provider offers")
    .input(modelSchema.pick({ provider: true, format: true, baseUrl: true, apiKey: true }).extend({ savedAs }))
    .output(z.object({ items: z.array(z.string()) }))
    .handler(async ({ input: { savedAs, ...endpoint }, context }) => ({
      items: await listModelIds(
        modelKeepingSecret({ ...endpoint, model: "" }, storedAs(context.catalog, savedAs)),
        context.disconnected(),
      ),
    })),

  test: operation("admin", "POST /previews/model-test", "Send a draft model one short request with a tool")
    .input(modelSchema.extend({ savedAs }))
    .output(
      z.object({
        ok: z.boolean(),
        callsTools: z.boolean().describe("Whether it made the native call that it was asked for."),
        message: z.string(),
        ms: z.number(),
      }),
    )
    .handler(({ input: { savedAs, ...model }, context }) =>
      testModel(modelKeepingSecret(model, storedAs(context.catalog, savedAs)), context.disconnected()),
    ),

  addFromEnvironment: operation("admin", "POST /imports/openai-key", "Add OpenAI with the server's OPENAI_API_KEY")
    .output(storedModel)
    .handler(async ({ context: { catalog, openAiKey } }) => {
      if (!openAiKey) throw new Refusal("not_found", "OPENAI_API_KEY was not set when Reins started.");
      const model = {
        provider: "openai",
        baseUrl: PROVIDERS.openai.baseUrl,
        model: OPENAI.model,
        apiKey: openAiKey,
      } as const;
      await catalog.edit(() => saving(catalog, "model", OPENAI.name, model, 0));
      return show(catalog.get("model", OPENAI.name));
    }),
};
