import { useQuery } from "@tanstack/react-query";
import { queries } from "../data/api";
import { useCan } from "../data/use-role";

const REFRESH_MS = 5000;
const MAX_SHOWN = 999;

export function WaitingCount() {
  const enabled = useCan("operator");
  const runs = useQuery(queries.approvals.count.queryOptions({ input: {}, enabled, refetchInterval: REFRESH_MS })).data
    ?.runs;
  if (!runs) return null;
  return (
    <span className="ms-1.5 rounded-full bg-waiting-soft px-1.5 text-xs text-waiting">
      {runs > MAX_SHOWN ? `${MAX_SHOWN}+` : runs}
      <span className="sr-only"> waiting</span>
    </span>
  );
}
