import type { QueryClient, QueryKey } from "@tanstack/react-query";

/**
 * Refetches the queries on screen. Invalidating alone would keep the result of a first fetch that began before the
 * change.
 */
export async function refresh(client: QueryClient, queryKey?: QueryKey): Promise<void> {
  await client.cancelQueries({ queryKey });
  await client.invalidateQueries({ queryKey });
}
