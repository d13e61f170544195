import { z } from "zod";
import { isAuthorized } from "../../access/authorize";
import { name } from "../../core/definitions/fields";
import { operation } from "../operation";

const sample = z.object({ kind: z.string(), name: z.string() });

export const workspace = {
  get: operation("builder", "GET /workspace", "The state of the samples, for the home page")
    .output(
      z.object({
        hasSamples: z.boolean(),
        lacksSamples: z.boolean().describe("Whether some samples are missing and can be added."),
        demoModels: z.array(z.string()).describe("Models that are scripted, and not AI."),
        samplesOnDemo: z.array(z.string()).describe("The sample agents that still run on such a model."),
        hasOpenAiKey: z
          .boolean()
          .describe(
            "Whether the server was started with OPENAI_API_KEY, which only an admin can use. False for other roles.",
          ),
      }),
    )
    .handler(async ({ context, context: { samples, openAiKey } }) => ({
      hasSamples: samples.installed,
      lacksSamples: samples.missing.length > 0,
      demoModels: samples.demoModels.map(({ name }) => name),
      samplesOnDemo: samples.agentsOnDemo.map(({ name }) => name),
      hasOpenAiKey: Boolean(openAiKey) && (await isAuthorized(context, "admin", "workspace")),
    })),

  addSamples: operation("admin", "POST /samples", "Add the samples that are missing").handler(({ context }) =>
    context.samples.add(),
  ),

  moveSamples: operation("builder", "PUT /samples/model", "Give the sample agents that run on the demo another model")
    .input(z.strictObject({ model: name }))
    .output(z.object({ agents: z.array(z.string()) }))
    .handler(async ({ input, context }) => ({ agents: await context.samples.useModel(input.model) })),

  samplesRemoval: operation(
    "admin",
    "GET /samples/deletion",
    "Say which samples a removal would delete, and which it would keep",
  )
    .output(z.object({ remove: z.array(sample), keep: z.array(sample.extend({ reason: z.string() })) }))
    .handler(({ context }) => context.samples.planRemoval()),

  removeSamples: operation(
    "admin",
    "DELETE /samples",
    "Remove the samples, except those that were changed, published or are in use",
  ).handler(({ context }) => context.samples.remove()),
};
