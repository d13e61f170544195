import { z } from "zod";
import type { Catalog } from "../../../store/definitions/catalog";
import type { Entry } from "../../../store/definitions/entry";

/** Does not name the other projects, because a builder may have no role in them. */
export const sharedField = z
  .enum(["with-others", "by-another"])
  .optional()
  .describe("This project shares it with others, or another project shares it with this one, where it is read-only.");

export function sharedOf(catalog: Catalog, { projectId, sharedWith }: Entry): z.infer<typeof sharedField> {
  if (projectId !== catalog.projectId) return "by-another";
  return sharedWith?.length ? "with-others" : undefined;
}
