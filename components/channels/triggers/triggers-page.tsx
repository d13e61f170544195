"use client";

import { useQuery } from "@tanstack/react-query";
import { CalendarClock, Webhook, Zap } from "lucide-react";
import { useState } from "react";
import type { Trigger } from "@/lib/core/definitions/trigger";
import { AgentHeader } from "../../building/agents/agent-header";
import { queries } from "../../data/api";
import { Button } from "../../ui/button";
import { browserTimeZone } from "../../ui/format";
import { Callout, Empty, Loaded } from "../../ui/states";
import { TriggerDialog } from "./trigger-dialog";
import { TriggerRow } from "./trigger-row";

const REFRESH_MS = 3000;

function blank(kind: Trigger["kind"]): Trigger {
  const common = { timeZone: browserTimeZone(), paused: false };
  return kind === "webhook"
    ? { kind, wait: false, ...common }
    : { kind, cron: "0 9 * * *", message: "", overlap: false, ...common };
}

export function TriggersPage({ name: agent }: { name: string }) {
  const triggers = useQuery(queries.triggers.list.queryOptions({ input: { agent }, refetchInterval: REFRESH_MS }));
  const [adding, setAdding] = useState<Trigger["kind"]>();
  const names = triggers.data?.items.map(({ name }) => name) ?? [];
  const addButtons = (
    <>
      <Button icon={Webhook} onClick={() => setAdding("webhook")}>
        New webhook
      </Button>
      <Button icon={CalendarClock} onClick={() => setAdding("schedule")}>
        New schedule
      </Button>
    </>
  );
  return (
    <>
      <AgentHeader name={agent} view="Triggers">
        {names.length > 0 && addButtons}
      </AgentHeader>
      <Loaded query={triggers}>
        {({ items, version }) =>
          items.length === 0 ? (
            <Empty
              icon={Zap}
              title="No triggers yet"
              text="A trigger runs the published version by itself: when another system posts to a webhook, or on a schedule."
            >
              {addButtons}
            </Empty>
          ) : (
            <div className="overflow-y-auto">
              <div className="mx-auto max-w-3xl py-2">
                <Callout tone="waiting" className="mx-4 mt-2">
                  {!version && "Triggers start no runs until this agent is published."}
                </Callout>
                {items.map((trigger) => (
                  <TriggerRow key={trigger.name} agent={agent} trigger={trigger} />
                ))}
              </div>
            </div>
          )
        }
      </Loaded>
      {adding && <TriggerDialog agent={agent} trigger={blank(adding)} onClose={() => setAdding(undefined)} />}
    </>
  );
}
