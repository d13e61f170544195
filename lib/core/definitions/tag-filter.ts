import type { TagFilter } from "./agent";

/** Tags are case-insensitive. */
export const tagKey = (tag: string): string => tag.toLowerCase();

export const hasTag = (tags: readonly string[] | undefined, tag: string): boolean =>
  tags?.some((other) => tagKey(other) === tagKey(tag)) ?? false;

export const withoutTags = (tags: readonly string[] = [], removed: readonly string[]): string[] =>
  tags.filter((tag) => !hasTag(removed, tag));

export const withTags = (tags: readonly string[] = [], added: readonly string[]): string[] =>
  [...tags, ...added].filter((tag, i, all) => !hasTag(all.slice(0, i), tag));

/** Why a tool does or does not match a filter, with the tags that decided it. */
export type TagMatch = { reason: "matched" | "excluded" | "lacks-all" | "lacks-any" | "empty-filter"; tags: string[] };

export function explainMatch({ any = [], all = [], none = [] }: TagFilter, toolTags: readonly string[]): TagMatch {
  const held = (tag: string) => hasTag(toolTags, tag);
  if (any.length + all.length === 0) return { reason: "empty-filter", tags: [] };
  if (any.length > 0 && !any.some(held)) return { reason: "lacks-any", tags: any };
  if (!all.every(held)) return { reason: "lacks-all", tags: all.filter((tag) => !held(tag)) };
  if (none.some(held)) return { reason: "excluded", tags: none.filter(held) };
  return { reason: "matched", tags: withTags(any.filter(held), all) };
}

export const matches = (filter: TagFilter, toolTags: readonly string[]): boolean =>
  explainMatch(filter, toolTags).reason === "matched";
