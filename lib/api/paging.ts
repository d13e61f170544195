import { z } from "zod";

export const paging = {
  limit: z.coerce.number<number>().int().min(1).max(10_000).default(100),
  cursor: z.string().optional().describe("The `next` of the previous page."),
};

export const pageSchema = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().optional() });

export function pageOf<Item, Shown>(
  all: readonly Item[],
  { limit, cursor }: { limit: number; cursor?: string },
  show: (item: Item) => Shown,
) {
  const start = Math.max(0, Number(cursor) || 0);
  const end = start + limit;
  return { items: all.slice(start, end).map(show), next: end < all.length ? String(end) : undefined };
}
