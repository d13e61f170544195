import { z } from "zod";
import { retagging } from "../../../building/catalog/edits";
import { effectOfFilter, effectsOf, renamingTag } from "../../../building/catalog/tags";
import { agentSchema } from "../../../core/definitions/agent";
import { name, tags as tagList } from "../../../core/definitions/fields";
import { ReinsError } from "../../../core/errors";
import type { Catalog } from "../../../store/definitions/catalog";
import type { Edit } from "../../../store/definitions/entry";
import { digestOf } from "../../../store/idempotency";
import { operation } from "../../operation";

const tagging = z.strictObject({ tools: z.array(name), add: tagList.default([]), remove: tagList.default([]) });

const renaming = z.strictObject({ name: tagList.element, to: tagList.element });

const previewDigest = {
  digest: z.string().optional().describe("The `digest` of a preview. The request fails if its effects now differ."),
};

const toolChanges = z.object({ gains: z.array(z.string()), loses: z.array(z.string()) });

const report = z.object({
  effects: z.array(toolChanges.extend({ agent: z.string() })).describe("The drafts that gain or lose tools."),
  digest: z.string().describe("A hash of these effects."),
});

function reportOn(catalog: Catalog, edit: Edit) {
  const effects = effectsOf(catalog, edit);
  return { effects, digest: digestOf(effects) };
}

/** Makes the edit, unless its effects differ from what the preview showed. */
async function apply(catalog: Catalog, plan: () => Edit, digest: string | undefined) {
  let latestReport = reportOn(catalog, {});
  await catalog.edit(() => {
    const edit = plan();
    latestReport = reportOn(catalog, edit);
    if (digest === undefined || digest === latestReport.digest) return edit;
    throw new ReinsError("edited_elsewhere", "An agent or tool was changed meanwhile, so this now has other effects.");
  });
  return latestReport;
}

export const retag = operation("builder", "POST /taggings", "Add tags to, and remove tags from, several tools at once")
  .input(tagging.extend(previewDigest))
  .output(report)
  .handler(({ input: { tools, add, remove, digest }, context: { catalog } }) =>
    apply(catalog, () => retagging(catalog, tools, add, remove), digest),
  );

export const tags = {
  previewTagging: operation(
    "builder",
    "POST /previews/tagging",
    "Show which agents would gain or lose tools by a change of tags",
  )
    .input(tagging)
    .output(report)
    .handler(({ input: { tools, add, remove }, context: { catalog } }) =>
      reportOn(catalog, retagging(catalog, tools, add, remove)),
    ),

  rename: operation("builder", "POST /tags/rename", "Rename a tag on every tool and in every agent's filter")
    .input(renaming.extend(previewDigest))
    .output(report)
    .handler(({ input: { name, to, digest }, context: { catalog } }) =>
      apply(catalog, () => renamingTag(catalog, name, to), digest),
    ),

  previewRename: operation("builder", "POST /previews/tag-rename", "Show which agents a tag's new name affects")
    .input(renaming)
    .output(report)
    .handler(({ input: { name, to }, context: { catalog } }) => reportOn(catalog, renamingTag(catalog, name, to))),

  previewFilter: operation(
    "builder",
    "POST /previews/filter",
    "Show which tools a change of filter would add or remove",
  )
    .input(z.strictObject({ from: agentSchema.shape.tags, to: agentSchema.shape.tags }))
    .output(toolChanges)
    .handler(({ input: { from, to }, context: { catalog } }) => effectOfFilter(catalog, from, to)),
};
