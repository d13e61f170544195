"use client";

import { useQuery } from "@tanstack/react-query";
import { ChevronRight, MessageSquare } from "lucide-react";
import type { Outputs } from "@/lib/api/client";
import { queries } from "../../data/api";
import { pathIn } from "../../data/page-project";
import { pathTo } from "../../data/paths";
import { useProjects } from "../../data/use-projects";
import { useCan, useMe } from "../../data/use-role";
import { buttonClass } from "../../ui/button";
import { PageHeader } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Empty, Loaded } from "../../ui/states";

function NonePublished() {
  if (!useCan("builder"))
    return (
      <Empty icon={MessageSquare} title="No agent is open to you yet" text="Ask a builder to publish one for you." />
    );
  return (
    <Empty
      icon={MessageSquare}
      title="No agent is published yet"
      text="Publish one under its Versions, and it appears here."
    >
      <Link href="/" className={buttonClass("primary")}>
        Go to your agents
      </Link>
    </Empty>
  );
}

type Agent = Outputs["account"]["agents"]["items"][number];

function AgentLink({ agent, showsProject }: { agent: Agent; showsProject: boolean }) {
  const { name, description, project } = agent;
  const isHere = useMe().data?.project === project;
  const Anchor = isHere ? Link : "a";
  return (
    <Anchor
      href={isHere ? pathTo.chat(name) : pathIn({ name: project }, pathTo.chat(name))}
      className="flex items-center gap-3 px-4 py-3 hover:bg-sunken"
    >
      <MessageSquare className="text-muted" />
      <div className="min-w-0 flex-1">
        <bdi className="font-medium wrap-anywhere">{name}</bdi>
        <p className="line-clamp-2 text-muted">
          <bdi>{description}</bdi>
        </p>
      </div>
      {showsProject && <bdi className="max-w-1/3 truncate text-xs text-muted">{project}</bdi>}
      <ChevronRight className="text-muted" />
    </Anchor>
  );
}

/** The agents that the user can chat with, in all projects. */
export function ChatList() {
  const agents = useQuery(queries.account.agents.queryOptions({ input: { limit: 10_000 } }));
  const hasSeveral = useProjects().all.length > 1;
  const showsProjects = hasSeveral || new Set(agents.data?.items.map(({ project }) => project)).size > 1;
  return (
    <>
      <PageHeader title="Chat" />
      <Loaded query={agents}>
        {({ items }) =>
          items.length === 0 ? (
            <NonePublished />
          ) : (
            <div className="overflow-y-auto">
              <ul aria-label="Published agents" className="mx-auto max-w-2xl divide-y py-2">
                {items.map((agent) => (
                  <li key={`${agent.project}/${agent.name}`}>
                    <AgentLink agent={agent} showsProject={showsProjects} />
                  </li>
                ))}
              </ul>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
