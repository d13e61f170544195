import { z } from "zod";
import { checkBindings, checkTool } from "../../../building/catalog/checks";
import { saving } from "../../../building/catalog/edits";
import { ownUser } from "../../../channels/turn-user";
import { jsonObject, name } from "../../../core/definitions/fields";
import { hasTag } from "../../../core/definitions/tag-filter";
import { type Binding, type NamedTool, toolSchema } from "../../../core/definitions/tool";
import { confirmTextOf } from "../../../core/run/approvals";
import { isFromCaller } from "../../../core/tools/bound-inputs";
import { effectOf } from "../../../core/tools/tool-rules";
import { testUser, userDetails } from "../../../core/users";
import { tryTool } from "../../../engine/debugging/try-tool";
import { searchTools } from "../../../engine/prompt/tools/tool-search";
import type { Entry } from "../../../store/definitions/entry";
import { allTools } from "../../../store/definitions/references";
import { operation } from "../../operation";
import { pageOf, pageSchema, paging } from "../../paging";
import { caller, exchange, result } from "../../shapes";
import { byName, commonOperations, stamp, stampOf, stampOnSave } from "./definitions";
import { retag } from "./tags";

const storedTool = toolSchema.extend(stamp);

const show = (entry: Entry<"tool">) => ({ ...stampOf(entry), ...entry.spec });

const toolSummary = z.object({
  name: z.string(),
  description: z.string(),
  tags: z.array(z.string()),
  kind: z.string().describe("The kind of its action."),
  effect: toolSchema.shape.effect.unwrap(),
  fromCaller: z
    .array(z.custom<Binding>().meta({ type: "object" }))
    .optional()
    .describe("The bound inputs that a run's user or caller must supply."),
  asks: z.boolean().describe("Whether a person confirms it first."),
});

const summaryOf = (tool: NamedTool) => ({
  name: tool.name,
  description: tool.description,
  tags: tool.tags,
  kind: tool.action.kind,
  effect: effectOf(tool),
  fromCaller: tool.bindings && Object.values(tool.bindings).filter(isFromCaller),
  asks: confirmTextOf(tool) !== undefined,
});

export const tools = {
  ...commonOperations("tool", "builder"),

  list: operation("builder", "GET /tools", "List tools by name, or search them as an agent does")
    .input(z.object({ ...paging, search: z.string().max(2000).optional(), tag: z.string().optional() }))
    .output(pageSchema(toolSummary))
    .handler(({ input: { search, tag, ...page }, context: { catalog } }) => {
      const found = search?.trim() ? searchTools(allTools(catalog), search) : allTools(catalog);
      return pageOf(tag ? found.filter((tool) => hasTag(tool.tags, tag)) : found, page, summaryOf);
    }),

  get: operation("builder", "GET /tools/{name}", "Read a tool")
    .input(byName)
    .output(storedTool)
    .handler(({ input, context }) => show(context.catalog.get("tool", input.name))),

  save: operation("builder", "PUT /tools/{name}", "Create or replace a tool")
    .input(toolSchema.extend(stampOnSave))
    .output(storedTool)
    .handler(async ({ input: { id, name, revision, updatedAt, ...tool }, context: { catalog } }) => {
      await checkTool({ name, ...tool });
      await catalog.edit(() => {
        const edit = saving(catalog, "tool", name, tool, revision);
        checkBindings(tool, catalog.find("tool", name)?.spec);
        return edit;
      });
      return show(catalog.get("tool", name));
    }),

  try: operation("builder", "POST /tools/{name}/try", "Call a tool once, as a run would, without asking first")
    .input(
      z.strictObject({
        name,
        body: jsonObject.default({}),
        draft: toolSchema.optional().describe("Unsaved edits to try."),
        user: userDetails
          .optional()
          .describe("A test user to act for. Left out: the signed-in person, if there is one."),
        ...caller,
      }),
    )
    .output(result.extend({ exchange: exchange.optional(), ms: z.number() }))
    .handler(async ({ input: { name, body, draft, user: madeUp, ...caller }, context }) => {
      const tool = { name, ...(draft ?? context.catalog.get("tool", name).spec) };
      if (draft) {
        await checkTool(tool);
        checkBindings(tool, context.catalog.find("tool", name)?.spec);
      }
      const user = madeUp ? testUser(madeUp) : ownUser(context.principal);
      return tryTool(context, context.runner, tool, body, { ...caller, user });
    }),

  retag,
};
