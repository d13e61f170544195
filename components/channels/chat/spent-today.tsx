import clsx from "clsx";
import type { Outputs } from "@/lib/api/client";
import { count } from "@/lib/core/text/words";
import { dollars } from "../../ui/format";
import { Section } from "../../ui/layout";
import { Callout } from "../../ui/states";

const whole = (amount: number) => amount.toLocaleString("en");

const atLeast = (cost: number) => (cost > 0 ? `at least ${dollars(cost)}` : "unknown");

export function SpentToday({ today, settings }: Outputs["chatLinks"]["get"]) {
  const measures = [
    { label: "Messages", used: today.messages, limit: settings.messagesPerDay, show: whole },
    { label: "Tokens", used: today.tokens, limit: settings.tokensPerDay, show: whole },
    { label: "Cost", used: today.dollars, limit: settings.dollarsPerDay, show: dollars },
  ];
  return (
    <Section title="Today" text="What visitors have used since midnight UTC.">
      <dl className="grid gap-3 sm:grid-cols-3">
        {measures.map(({ label, used, limit, show }) => (
          <div key={label}>
            <dt className="text-xs font-medium">{label}</dt>
            <dd>
              <span className="text-base font-semibold">
                {label === "Cost" && today.unpriced > 0 ? atLeast(used) : show(used)}
              </span>{" "}
              <span className="text-muted">of {show(limit)}</span>
              <div className="mt-1 h-1 overflow-hidden rounded-full bg-hover">
                <div
                  className={clsx("h-full", used >= limit ? "bg-waiting" : "bg-accent")}
                  style={{ width: `${(100 * used) / limit}%` }}
                />
              </div>
            </dd>
          </div>
        ))}
      </dl>
      <Callout tone="waiting">
        {measures.some(({ used, limit }) => used >= limit) && "A limit is reached, so visitors cannot send messages."}
      </Callout>
      <Callout tone="info">
        {today.unpriced > 0 &&
          `The cost leaves out ${count(today.unpriced, "run")} with no price. An admin can add prices under Models.`}
      </Callout>
    </Section>
  );
}
