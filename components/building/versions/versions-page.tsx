"use client";

import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleSlash } from "lucide-react";
import { useState } from "react";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useAction } from "../../data/use-action";
import { useUrlState } from "../../data/use-url-state";
import { Button, buttonClass } from "../../ui/button";
import { FormDialog } from "../../ui/dialog";
import { Section } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Callout, Empty, Loaded } from "../../ui/states";
import { directionOf } from "../../ui/text/direction";
import { AgentHeader } from "../agents/agent-header";
import { AudienceSection } from "../agents/audience-section";
import { Changes } from "./changes";
import { PublishForm } from "./publish-form";
import { TestResults } from "./test-results";
import { type Diff, labelOf, useVersions, type Versions } from "./use-versions";
import { VersionHistory } from "./version-history";

function Unpublish({ agent }: { agent: string }) {
  const [asking, setAsking] = useState(false);
  const unpublish = useAction(() => api.versions.unpublish({ name: agent }), { inPlace: true });
  return (
    <>
      <Button icon={CircleSlash} onClick={() => setAsking(true)}>
        Unpublish
      </Button>
      {asking && (
        <FormDialog
          danger
          title={`Unpublish ${agent}?`}
          text="Its chat, endpoints and triggers stop until you publish again or restore a version. Runs in progress continue."
          submit="Unpublish"
          action={unpublish}
          onSubmit={unpublish.mutate}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

function Comparison({ agent, versions, diff }: { agent: string; versions: Versions; diff: Diff }) {
  const { from, to, changes, notes } = diff;
  const shown = versions.items.find(({ version }) => version === to.version);
  const withdraw = useAction((version: number) => api.versions.withdraw({ name: agent, version }));
  const isSame = from !== undefined && changes.length + notes.length === 0;
  const upToDate = isSame && !to.version;
  return (
    <div className="flex min-w-0 flex-1 max-lg:flex-col lg:min-h-0">
      <div className="min-w-0 flex-1 lg:overflow-y-auto">
        <Section
          className="border-b!"
          title={from ? `${labelOf(to)} against version ${from.version}` : labelOf(to)}
          text={
            shown || from
              ? undefined
              : "Publishing saves the agent and its tools as a version, which chat, endpoints and triggers use."
          }
          aside={
            shown &&
            !shown.withdrawn &&
            shown.version !== versions.published && (
              <Button
                small
                title="Callers can no longer ask for this version by its number"
                busy={withdraw.isPending}
                onClick={() => withdraw.mutate(shown.version)}
              >
                Withdraw
              </Button>
            )
          }
        >
          {shown?.note && (
            <p dir={directionOf(shown.note ?? "")} className="whitespace-pre-wrap wrap-anywhere">
              {shown.note}
            </p>
          )}
          {!shown && !upToDate && <PublishForm agent={agent} diff={diff} />}
          <Callout tone="info">{notes.join("\n") || (isSame && !upToDate && "The two are the same.")}</Callout>
        </Section>
        {upToDate ? (
          <Empty icon={CircleCheck} title="Nothing to publish" text="Callers get the agent as it is now.">
            <Link href={pathTo.chat(agent)} className={buttonClass()}>
              Open its chat
            </Link>
          </Empty>
        ) : (
          <Changes key={to.version} changes={changes} />
        )}
      </div>
      <div className="shrink-0 lg:w-80 lg:overflow-y-auto lg:border-s xl:w-96">
        <AudienceSection agent={agent} />
        <TestResults agent={agent} diff={diff} />
      </div>
    </div>
  );
}

export function VersionsPage({ name }: { name: string }) {
  const selected = Number(useUrlState<"version">()[0].version) || null;
  const versions = useVersions(name);
  const diff = useQuery(queries.versions.diff.queryOptions({ input: { name, to: selected ?? "draft" }, gcTime: 0 }));
  return (
    <>
      <AgentHeader name={name} view="Versions">
        {versions.data?.published && <Unpublish agent={name} />}
      </AgentHeader>
      <Loaded query={versions}>
        {(all) => (
          <div className="flex min-h-0 flex-1 max-lg:flex-col max-lg:overflow-y-auto">
            <div className="shrink-0 overflow-y-auto max-lg:max-h-56 max-lg:border-b lg:w-64 lg:border-e">
              <VersionHistory agent={name} versions={all} selected={selected} />
            </div>
            <Loaded query={diff}>{(shown) => <Comparison agent={name} versions={all} diff={shown} />}</Loaded>
          </div>
        )}
      </Loaded>
    </>
  );
}
