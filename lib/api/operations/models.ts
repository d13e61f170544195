import { z } from "zod";
import { saving } from "../../catalog/edits";
import { modelKeepingSecret, publicModel } from "../../catalog/secrets";
import { modelSchema } from "../../core/definitions/model";
import { PROVIDERS } from "../../core/providers";
import { Refusal } from "../../core/refusal";
import type { Entry } from "../../store/catalog";
import { operation } from "../operation";
import { pageOf, pageSchema, paging } from "../paging";
import { byName, commonOperations, stamp, stampOf, stampOnSave } from "./definitions";

const OPENAI = { name: "OpenAI", model: "gpt-5.4-mini" };

const storedModel = modelSchema.omit({ apiKey: true }).extend({ ...stamp, hasSecret: z.boolean() });

const show = (entry: Entry<"model">) => ({ ...stampOf(entry), ...publicModel(entry.spec) });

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
    .handler(async ({ input: { name, revision, updatedAt, hasSecret, ...model }, context: { catalog } }) => {
      await catalog.edit(() =>
        saving(catalog, "model", name, modelKeepingSecret(model, catalog.find("model", name)?.spec), revision),
      );
      return show(catalog.get("model", name));
    }),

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
