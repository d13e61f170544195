import { useQuery } from "@tanstack/react-query";
import { allows, type Role } from "@/lib/core/roles";
import { queries } from "./api";

export const useMe = () => useQuery(queries.account.get.queryOptions({ staleTime: 60_000 }));

/** Whether the user has at least this role. This only hides controls: the API enforces roles. */
export function useCan(needed: Role): boolean {
  const role = useMe().data?.role;
  return role !== undefined && allows(role, needed);
}
