import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { api, queries } from "../../data/api";
import { useAction } from "../../data/use-action";
import { Section } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Tabs } from "../../ui/tabs";
import { type Finding, Findings } from "../definitions/findings";
import type { InspectorProps } from "./agent-form";
import { BehaviourSection } from "./behaviour-section";
import { FilterSection } from "./filter-section";
import { PromptTab } from "./prompt-tab";
import { RoleSection } from "./role-section";
import { SelectionDetails } from "./selection-details";

export function Inspector(props: InspectorProps) {
  const { name, form, edit } = props;
  const findings = useQuery(
    queries.agents.findings.queryOptions({ input: { name }, placeholderData: keepPreviousData }),
  );
  const fix = useAction(async ({ tool, fix }: Finding) => {
    if (fix?.agent) edit(fix.agent);
    if (!tool || !fix?.tool) return;
    const { name: to, ...fields } = fix.tool;
    await (to
      ? api.tools.rename({ name: tool, to })
      : api.tools.save({ ...(await api.tools.get({ name: tool })), ...fields }));
  });

  const settings = (
    <>
      <RoleSection {...props} />
      <FilterSection {...props} />
      <BehaviourSection form={form} edit={edit} />
    </>
  );
  const coach = (
    <Loaded query={findings}>
      {({ items, total }) =>
        total === 0 ? (
          <Empty
            icon={CircleCheck}
            title="Nothing to improve"
            text="The coach has read this agent's tools: their names, descriptions, inputs and confirmations."
          />
        ) : (
          <Section
            title="What could mislead the model"
            text={total > items.length ? `The first ${items.length} of ${total}.` : undefined}
          >
            <Findings linkToTools stale={fix.isPending || findings.isFetching} findings={items} onFix={fix.mutate} />
          </Section>
        )
      }
    </Loaded>
  );
  return (
    <section aria-label="Inspector" className="flex h-full min-h-0 flex-col">
      <SelectionDetails {...props} />
      <Tabs
        label="Inspector"
        tabs={[
          // A typed tag is added when its field loses focus. An unmounted field would never get that event.
          { label: "Settings", content: settings, keepMounted: true },
          { label: "Prompt", content: <PromptTab name={name} form={form} edit={edit} /> },
          { label: "Coach", badge: findings.data?.total, content: coach },
        ]}
      />
    </section>
  );
}
