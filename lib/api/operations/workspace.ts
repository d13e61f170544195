import { z } from "zod";
import { operation } from "../operation";

export const workspace = {
  get: operation("builder", "GET /workspace", "What this installation offers a newcomer")
    .output(
      z.object({
        hasSamples: z.boolean(),
        demoModels: z.array(z.string()).describe("Models that are scripted, and not AI."),
        hasOpenAiKey: z
          .boolean()
          .describe("Whether the server was started with OPENAI_API_KEY, which only an admin can take up."),
      }),
    )
    .handler(({ context: { samples, openAiKey, principal } }) => ({
      hasSamples: samples.installed,
      demoModels: samples.demoModels.map(({ name }) => name),
      hasOpenAiKey: Boolean(openAiKey) && principal.role === "admin",
    })),

  addSamples: operation("admin", "POST /samples", "Add the samples that are missing").handler(({ context }) =>
    context.samples.add(),
  ),

  removeSamples: operation(
    "admin",
    "DELETE /samples",
    "Remove the samples, except what your own agents and tools need",
  ).handler(({ context }) => context.samples.remove()),
};
