import { z } from "zod";
import {
  deletingLink,
  deletingSigningSecret,
  linkOf,
  newToken,
  replaceSigningSecret,
  signingSecretOf,
} from "../../../access/chat-links";
import { linkWarnings } from "../../../building/publishing/unfilled-bindings";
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
  hasSigningSecret: z.boolean().describe("Whether the link accepts user tokens."),
  warnings: z.array(z.string()).describe("The published version's bound inputs that the link cannot fill."),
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

const noLink = (name: string) => new ReinsError("not_found", `${name} has no public chat link. Turn it on first.`);

async function stateOf(context: Context, name: string): Promise<z.input<typeof state>> {
  const { db, access } = context;
  const id = idOf(context, name);
  const { agentId, token, ...settings } = (await linkOf(db, id)) ?? {};
  const version = await findVersion(db, id);
  return {
    url: token && `${access.publicUrl}/c/${token}`,
    published: Boolean(version),
    settings,
    hasSigningSecret: Boolean(await signingSecretOf(context, id)),
    warnings: version ? await linkWarnings(context, id, version.snapshot) : [],
    today: await spentToday(db, id),
  };
}

export const chatLinks = {
  get: operation("builder", "GET /agents/{name}/chat-link", "An agent's public chat link, its limits and today's use")
    .input(byName)
    .output(state)
    .handler(({ input, context }) => stateOf(context, input.name)),

  save: operation("builder", "PUT /agents/{name}/chat-link", "Turn the public chat link on, or change its settings")
    .meta(ENDS_ACCESS)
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
      if (count === 0) throw noLink(name);
      return stateOf(context, name);
    }),

  revoke: operation("builder", "DELETE /agents/{name}/chat-link", "Turn the public chat link off")
    .input(byName)
    .output(state)
    .handler(async ({ input: { name }, context }) => {
      await context.db.$transaction(deletingLink(context.db, idOf(context, name)));
      return stateOf(context, name);
    }),

  replaceSecret: operation(
    "builder",
    "POST /agents/{name}/chat-link/secret",
    "Make the secret with which the host site signs user tokens, ending any earlier one",
  )
    .meta(ENDS_ACCESS)
    .input(byName)
    .output(z.object({ secret: z.string().describe("It is shown only this once.") }))
    .handler(async ({ input: { name }, context }) => {
      if (!(await linkOf(context.db, idOf(context, name)))) throw noLink(name);
      return { secret: await replaceSigningSecret(context, idOf(context, name)) };
    }),

  removeSecret: operation("builder", "DELETE /agents/{name}/chat-link/secret", "Stop accepting user tokens")
    .input(byName)
    .output(state)
    .handler(async ({ input: { name }, context }) => {
      await deletingSigningSecret(context.db, idOf(context, name));
      return stateOf(context, name);
    }),
};
