import { keepPreviousData, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleCheck, Hand } from "lucide-react";
import { stringifyJson } from "@/lib/core/json/json";
import { count } from "@/lib/core/text/words";
import { api } from "../../../data/api";
import { pathTo } from "../../../data/paths";
import { useDebounced } from "../../../data/use-debounced";
import { formatTime } from "../../../ui/format";
import { Disclosure } from "../../../ui/layout";
import { Link } from "../../../ui/navigation";
import { Callout } from "../../../ui/states";
import type { ToolForm } from "../tool-form";

const OUTCOMES = { staff: "Asks", visitor: "Visitor", nobody: "Runs" };

const INPUT_LENGTH = 200;

/** What the rule that is being edited would have done to the tool's past calls. */
export function RulePreview({ name, form }: { name: string; form: ToolForm }) {
  const settled = useDebounced(form);
  const { action, bindings, confirmWhen, confirmTotals, confirmedBy } = settled;
  const rule = { bindings, confirmWhen, confirmTotals, confirmedBy };
  const preview = useQuery({
    queryKey: ["rule-preview", name, stringifyJson(rule)],
    queryFn: ({ signal }) =>
      api.approvals.previewRule(
        { savedAs: name, tool: { description: "", inputSchema: {}, action, ...rule } },
        { signal },
      ),
    placeholderData: keepPreviousData,
  });
  if (preview.error) return <Callout className="max-w-2xl">{preview.error.message}</Callout>;
  if (!preview.data) return null;
  const { calls } = preview.data;
  if (calls.length === 0) return <p className="text-xs text-muted">There are no past calls to try the rule on.</p>;
  const asking = calls.filter(({ asks }) => asks === "staff").length;
  const verb = confirmedBy === "visitor" ? "have gone to staff" : "have asked";
  return (
    <section aria-label="Past calls" aria-busy={settled !== form || preview.isFetching} className="max-w-2xl">
      <Disclosure open label={`${asking} of the last ${count(calls.length, "call")} would ${verb}`}>
        <ul className="max-h-56 divide-y overflow-y-auto rounded-md border text-xs">
          {calls.map(({ run, callId, at, input, asks, reason }) => (
            <li key={`${run}/${callId}`} className="grid grid-cols-[auto_minmax(0,1fr)_auto] gap-x-3 px-2.5 py-1.5">
              <span
                className={clsx(
                  "row-span-2 flex items-center gap-1 self-start",
                  confirmedBy === "visitor" ? "w-14" : "w-12",
                  asks === "staff" ? "text-waiting" : "text-muted",
                )}
              >
                {asks === "staff" ? <Hand /> : <CircleCheck />}{" "}
                {asks === "staff" && confirmedBy === "visitor" ? "Staff" : OUTCOMES[asks]}
              </span>
              <bdi className="truncate font-mono">{stringifyJson(input).slice(0, INPUT_LENGTH)}</bdi>
              <Link href={pathTo.run(run)} prefetch={false} className="link">
                {formatTime(at)}
              </Link>
              {asks === "staff" && <p className="col-span-2 text-muted wrap-anywhere">{reason}</p>}
            </li>
          ))}
        </ul>
      </Disclosure>
    </section>
  );
}
