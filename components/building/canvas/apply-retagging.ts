import { withoutTags } from "@/lib/core/definitions/tag-filter";
import { ReinsError } from "@/lib/core/errors";
import { api } from "../../data/api";
import type { Effect } from "../tools/list/tag-effects";
import type { Gesture } from "./gestures";

/**
 * Changes tools' tags once the server's account of the effects is `accepted`, and resolves to those effects. Tags are
 * added and removed rather than replaced, so that what someone else has changed meanwhile stays.
 */
export async function applyRetagging(
  retag: NonNullable<Gesture["retag"]>,
  accepted: (effects: Effect[]) => Promise<boolean>,
): Promise<Effect[] | undefined> {
  const requests = retag.map(({ tool, tags }) => ({
    tools: [tool.name],
    add: withoutTags(tags, tool.tags),
    remove: withoutTags(tool.tags, tags),
  }));
  const previews = await Promise.all(requests.map((request) => api.tags.previewTagging(request)));
  const effects = previews.flatMap((preview) => preview.effects);
  if (!(await accepted(effects))) return undefined;
  try {
    for (const [i, request] of requests.entries()) await api.tools.retag({ ...request, digest: previews[i]?.digest });
    return effects;
  } catch (error) {
    if (error instanceof ReinsError && error.code === "edited_elsewhere") return applyRetagging(retag, accepted);
    throw error;
  }
}
