import { z } from "zod";
import { linkOf, newToken } from "../../../access/chat-links";
import { findVersion } from "../../../building/publishing/versions";
import { spentToday } from "../../../channels/chat/limits";
import { chatLinkSchema } from "../../../core/definitions/chat-link";
import { ReinsError } from "../../../core/errors";
import { stringifyJson } from "../../../core/json/json";
import { type Context, ENDS_ACCESS, operation } from "../../operation";
import { byName } from "../building/definitions";

const state = z.object({
  url: z.string().optional().describe("Left out while the link is off."),
  published: z.boolean().describe("The link works only while the agent is published."),
  settings: chatLinkSchema.describe("The defaults are shown while the link is off."),
  today: z
    .object({
      messages: z.int(),
      tokens: z.int(),
      dollars: z.number(),
      unpriced: z.int().describe("How many runs are missing from `dollars`, since their cost is unknown."),
    })
    .describe("What visitors have used since midnight UTC."),
});

const idOf = ({ catalog }: Context, name: string) => catalog.get("agent", name).id;

async function stateOf(context: Context, name: string): Promise<z.input<typeof state>> {
  const { db, access } = context;
  const { agentId, token, ...settings } = (await linkOf(db, idOf(context, name))) ?? {};
  return {
    url: token && `${access.publicUrl}/c/${token}`,
    published: Boolean(await findVersion(db, idOf(context, name))),
    settings,
    today: await spentToday(db, idOf(context, name)),
  };
}

export const chatLinks = {
  get: operation("builder", "GET /agents/{name}/chat-link", "An agent's public chat link, its limits and today's use")
    .input(byName)
    .output(state)
    .handler(({ input, context }) => stateOf(context, input.name)),

  save: operation("builder", "PUT /agents/{name}/chat-link", "Turn the public chat link on, or change its settings")
    .input(chatLinkSchema.extend(byName.shape))
    .output(state)
    .handler(async ({ input: { name, ...settings }, context }) => {
      const [agentId, spec] = [idOf(context, name), stringifyJson(settings)];
      await context.db.chatLink.upsert({
        where: { agentId },
        create: { agentId, spec, token: newToken() },
        update: { spec },
      });
      return stateOf(context, name);
    }),

  replace: operation("builder", "POST /agents/{name}/chat-link/replace", "Give the link a new address, ending the old")
    .meta(ENDS_ACCESS)
    .input(byName)
    .output(state)
    .handler(async ({ input: { name }, context }) => {
      const where = { agentId: idOf(context, name) };
      const { count } = await context.db.chatLink.updateMany({ where, data: { token: newToken() } });
      if (count === 0) throw new ReinsError("not_found", `${name} has no public chat link. Turn it on first.`);
      return stateOf(context, name);
    }),

  revoke: operation("builder", "DELETE /agents/{name}/chat-link", "Turn the public chat link off")
    .input(byName)
    .output(state)
    .handler(async ({ input: { name }, context }) => {
      await context.db.chatLink.deleteMany({ where: { agentId: idOf(context, name) } });
      return stateOf(context, name);
    }),
};
