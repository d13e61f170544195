import { z } from "zod";
import { isAuthorized } from "../../access/authorize";
import { name } from "../../core/definitions/fields";
import { ReinsError } from "../../core/errors";
import { FIRST_PROJECT } from "../../core/projects";
import { type Context, operation } from "../operation";

const sample = z.object({ kind: z.string(), name: z.string() });

function samplesOf({ catalog, samples }: Context) {
  if (catalog.projectId !== FIRST_PROJECT) throw new ReinsError("not_found", "Only the first project has samples.");
  return samples;
}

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
    .handler(async ({ context, context: { catalog, samples, openAiKey } }) => {
      const isFirst = catalog.projectId === FIRST_PROJECT;
      return {
        hasSamples: isFirst && samples.installed,
        lacksSamples: isFirst && samples.missing.length > 0,
        demoModels: samples.demoModels.filter(({ id }) => catalog.withId("model", id)).map(({ name }) => name),
        samplesOnDemo: isFirst ? samples.agentsOnDemo.map(({ name }) => name) : [],
        hasOpenAiKey: Boolean(openAiKey) && (await isAuthorized(context, "admin", "installation")),
      };
    }),

  addSamples: operation("admin", "POST /samples", "Add the samples that are missing").handler(({ context }) =>
    samplesOf(context).add(),
  ),

  moveSamples: operation("builder", "PUT /samples/model", "Give the sample agents that run on the demo another model")
    .input(z.strictObject({ model: name }))
    .output(z.object({ agents: z.array(z.string()) }))
    .handler(async ({ input, context }) => ({ agents: await samplesOf(context).useModel(input.model) })),

  samplesRemoval: operation(
    "admin",
    "GET /samples/deletion",
    "Say which samples a removal would delete, and which it would keep",
  )
    .output(z.object({ remove: z.array(sample), keep: z.array(sample.extend({ reason: z.string() })) }))
    .handler(({ context }) => samplesOf(context).planRemoval()),

  removeSamples: operation(
    "admin",
    "DELETE /samples",
    "Remove the samples, except those that were changed, published or are in use",
  ).handler(({ context }) => samplesOf(context).remove()),
};
