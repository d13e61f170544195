import type { QueryClient, QueryKey } from "@tanstack/react-query";

/** Fetches again what is on screen. Invalidating alone would let a first fetch that began before the change stand. */
export async function refresh(client: QueryClient, queryKey?: QueryKey): Promise<void> {
  await client.cancelQueries({ queryKey });
  await client.invalidateQueries({ queryKey });
}
