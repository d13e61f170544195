import { useQuery } from "@tanstack/react-query";
import { useId } from "react";

/**
 * A dialog's preview, which is loaded again when its `choices` change. It is never refetched in the background, because
 * what is done must match what the user reviewed.
 */
export function usePreview<Report>(choices: object, load: () => Promise<Report>) {
  const { data, error, isPending, isFetching, refetch } = useQuery({
    queryKey: ["preview", useId(), choices],
    queryFn: load,
    staleTime: Infinity,
    gcTime: 0,
    retry: false,
  });
  return { report: error ? undefined : data, error, isPending, isFetching, refetch };
}
