import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ArrowRight, ChevronLeft, CircleAlert } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { answerOrErrorOf, pendingApprovals, statusOf } from "@/lib/core/run/run-state";
import { queries } from "../data/api";
import { pathTo } from "../data/paths";
import { useRun } from "../data/use-run";
import { originOf } from "../runs/list/run-origin";
import { Confirmations } from "../runs/steps/confirmation";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/navigation";
import { Empty, Loading } from "../ui/states";
import { StatusLabel } from "../ui/status";
import { directionOf } from "../ui/text/direction";
import { Markdown } from "../ui/text/markdown";
import { AfterDecision } from "./after-decision";
import { EarlierMessages, Requester } from "./requester";
import { Expiry, RelativeTime } from "./times";

const QUOTED_LENGTH = 5000;

function Quote({ label, text = "", markdown }: { label: ReactNode; text?: string; markdown?: boolean }) {
  const shown = text.length > QUOTED_LENGTH ? `${text.slice(0, QUOTED_LENGTH)}… The trace has the rest.` : text;
  return (
    <div>
      <h3 className="mb-0.5 text-xs font-medium text-muted">{label}</h3>
      <div className="max-h-48 overflow-y-auto">
        {markdown ? (
          <Markdown>{shown}</Markdown>
        ) : (
          <p dir={directionOf(shown)} className="whitespace-pre-wrap wrap-anywhere">
            {shown}
          </p>
        )}
      </div>
    </div>
  );
}

type Props = {
  id: string;
  seq: number;
  /** The URL of the next run's approval request. */
  next?: string;
  /** True when the list is hidden, as on a narrow screen. */
  alone: boolean;
};

export function RequestPanel({ id, seq, next, alone }: Props) {
  const { state, events = [], error } = useRun(id);
  const waitingRun = useQuery(queries.approvals.get.queryOptions({ input: { id } })).data;
  const pending = state ? pendingApprovals(state) : [];
  const client = useQueryClient();
  const open = state && pending.map((request) => request.seq).join();
  useEffect(() => {
    if (open !== undefined) void client.invalidateQueries({ queryKey: queries.approvals.key() });
  }, [open, client]);

  if (!state) {
    if (!error) return <Loading />;
    return (
      <Empty icon={CircleAlert} title="This approval request could not be loaded" text={error.message}>
        <Link href="/approvals" className={buttonClass()}>
          See all approval requests
        </Link>
      </Empty>
    );
  }
  const { started } = state;
  const askedAt = events[pending[0]?.seq ?? seq]?.at;
  const { reasoning, text: reason = reasoning } = state.steps.at(-1)?.thoughts ?? {};
  return (
    <section aria-label="Approval request" className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-2xl flex-col gap-4 p-4 pointer-coarse:**:[.control,button]:min-h-10 pointer-coarse:**:[.control]:text-base">
        <div className="flex flex-col gap-1">
          <div className="flex items-center gap-1">
            {alone && (
              <Link href="/approvals" aria-label="All approval requests" className="-my-2 -ms-3 p-3 text-muted">
                <ChevronLeft className="size-4!" />
              </Link>
            )}
            <h2 className="truncate text-[15px] font-semibold">
              <bdi>{waitingRun?.agent ?? started.agent}</bdi>
            </h2>
            <Link href={pathTo.run(id)} className="link ms-auto shrink-0 ps-2">
              Open the trace
            </Link>
          </div>
          <p className="flex flex-wrap gap-x-4 gap-y-0.5 text-xs text-muted">
            <bdi className="truncate">{originOf(started.via, started.by)}</bdi>
            {askedAt && (
              <span>
                Asked <RelativeTime at={askedAt} />
              </span>
            )}
            <Expiry pending={waitingRun?.pending} />
          </p>
        </div>
        <Requester started={started} />
        <EarlierMessages messages={waitingRun?.earlier} />
        <Quote label="Message" text={started.input} />
        {[...events.keys()]
          .filter((place) => events[place]?.type === "confirmation-asked")
          .map((place) => (
            <AfterDecision key={place} events={events} seq={place} />
          ))}
        {pending.length > 0 && reason && <Quote label="The agent's thoughts" text={reason} />}
        {pending.length > 0 ? (
          <Confirmations runId={id} state={state} />
        ) : (
          <>
            <Quote
              label={<StatusLabel status={statusOf(state)} />}
              text={answerOrErrorOf(state)}
              markdown={statusOf(state) === "succeeded"}
            />
            {next && (
              <Link href={next} className={`${buttonClass("primary")} pointer-coarse:min-h-10 sm:w-fit`}>
                Next request <ArrowRight />
              </Link>
            )}
          </>
        )}
      </div>
    </section>
  );
}
