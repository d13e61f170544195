import { z } from "zod";
import { checkTool } from "../../../building/catalog/checks";
import { confusionWith } from "../../../building/coach/confusion";
import { improveDescription } from "../../../building/coach/improve";
import { findingsOnTool } from "../../../building/coach/tool-findings";
import { name } from "../../../core/definitions/fields";
import { hasTag } from "../../../core/definitions/tag-filter";
import { toolSchema } from "../../../core/definitions/tool";
import { messageOf } from "../../../core/errors";
import { inThread } from "../../../platform/threads/pool";
import { allTools } from "../../../store/definitions/references";
import { operation } from "../../operation";
import { finding } from "../../shapes";

const draft = toolSchema.extend({ name });

/** Operations for the editors. Each works on an unsaved draft, and stores nothing. */
export const previews = {
  tool: operation("builder", "POST /previews/tool", "Render a draft tool as TypeScript, and have the coach read it")
    .input(z.object({ tool: draft, savedAs: name.optional() }))
    .output(z.object({ definition: z.string().optional(), problem: z.string().optional(), findings: z.array(finding) }))
    .handler(async ({ input: { tool, savedAs }, context: { catalog } }) => {
      const toolsSharingATag = allTools(catalog).filter(
        (other) => other.name !== savedAs && other.tags.some((tag) => hasTag(tool.tags, tag)),
      );
      const checked = await checkTool(tool).then(
        (definition) => ({ definition }),
        (error) => ({ problem: messageOf(error) }),
      );
      return { ...checked, findings: [...findingsOnTool(tool), ...confusionWith(tool, toolsSharingATag)] };
    }),

  trim: operation("builder", "POST /previews/trim", "Apply a JSONata expression to a response")
    .input(z.object({ expression: z.string(), text: z.string() }))
    .output(z.object({ text: z.string().optional(), problem: z.string().optional() }))
    .handler(({ input }) => inThread("trim", input)),

  description: operation("builder", "POST /previews/description", "Have a model propose a better description")
    .input(z.object({ tool: draft, model: name }))
    .output(z.object({ description: z.string() }))
    .handler(async ({ input: { tool, model }, context: { catalog } }) => ({
      description: await improveDescription(
        catalog.get("model", model).spec,
        await checkTool(tool),
        findingsOnTool(tool),
      ),
    })),
};
