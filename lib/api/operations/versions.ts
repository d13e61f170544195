import { z } from "zod";
import { publish } from "../../publishing/versions";
import { operation } from "../operation";
import { byName } from "./definitions";

export const versions = {
  publish: operation("builder", "POST /agents/{name}/versions", "Publish the draft")
    .input(byName.extend({ note: z.string().max(2000).optional() }))
    .output(z.object({ version: z.int() }))
    .handler(async ({ input: { name, note }, context }) => ({
      version: await publish(context, name, context.principal.name, note),
    })),
};
