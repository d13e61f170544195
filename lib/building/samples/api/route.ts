import { type HTTPPath, os } from "@orpc/server";
import pLimit from "p-limit";
import { ReinsError } from "../../../core/errors";
import type { Database } from "../../../store/database";

export const route = (tag: string, method: "GET" | "POST", path: HTTPPath, description: string) =>
  os.$context<{ db: Database }>().route({ method, path, description, tags: [tag] });

/** A lock, so that no other request runs between a check for a conflict and the write that follows it. */
export const oneAtATime = pLimit(1);

export function found<Item>(item: Item | undefined, what: string): Item {
  if (!item) throw new ReinsError("not_found", `There is no ${what}.`);
  return item;
}
