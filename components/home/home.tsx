"use client";

import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "react";
import { matches } from "@/lib/core/definitions/tag-filter";
import { count } from "@/lib/core/text/words";
import { NewAgent } from "../building/agents/new-agent";
import { Canvas, READ_ONLY } from "../building/canvas/canvas";
import type { Card } from "../building/canvas/graph";
import { DefinitionMenu } from "../building/definitions/definition-menu";
import type { StoredAgent, ToolSummary } from "../data/api";
import { useAgents, useTools } from "../data/lists";
import { pathTo } from "../data/paths";
import { Tag } from "../ui/forms/tags";
import { PageHeader, SearchBox, useIsNarrow } from "../ui/layout";
import { Link, useRouter } from "../ui/navigation";
import { Empty, Loaded } from "../ui/states";
import { ROW_LINK } from "../ui/table";
import { directionOf } from "../ui/text/direction";
import { FirstModel } from "./first-model";
import { mapGraph } from "./map-graph";
import { NoAgents } from "./no-agents";

const pathOf = ({ kind, name }: Card) => (kind === "agent" || kind === "tool" ? pathTo[kind](name) : pathTo.tag(name));

function AgentRow({ agent, tools }: { agent: StoredAgent; tools: ToolSummary[] }) {
  const { name, role, tags } = agent;
  return (
    <li className="relative flex flex-col gap-1 border-b py-2.5 ps-4 pe-2 hover:bg-sunken">
      <div className="flex items-center justify-between gap-2">
        <Link href={pathTo.agent(name)} className={`${ROW_LINK} text-[14px]`}>
          <bdi>{name}</bdi>
        </Link>
        <DefinitionMenu kind="agent" name={name} />
      </div>
      <p dir={directionOf(role)} className="line-clamp-2 pr-2 text-muted">
        {role}
      </p>
      <div className="my-1 flex flex-wrap items-center gap-1">
        {[...new Set([...(tags.any ?? []), ...(tags.all ?? [])])].slice(0, 6).map((tag) => (
          <Tag key={tag}>{tag}</Tag>
        ))}
        <span className="ms-1 text-xs text-muted">
          {count(tools.filter((tool) => matches(tags, tool.tags)).length, "tool")}
        </span>
      </div>
    </li>
  );
}

function Overview({ agents, tools, search }: { agents: StoredAgent[]; tools: ToolSummary[]; search: string }) {
  const router = useRouter();
  const narrow = useIsNarrow();
  const found = useMemo(
    () =>
      agents.filter(({ name, role, tags }) =>
        [name, role, tags.any, tags.all].join(" ").toLowerCase().includes(search.toLowerCase()),
      ),
    [agents, search],
  );
  const graph = useMemo(() => mapGraph(found, tools), [found, tools]);
  if (found.length === 0) return <Empty title="No agent matches" text="The search covers names, roles and tags." />;
  return (
    <div className="flex min-h-0 flex-1">
      <ul aria-label="Agents" className={narrow ? "flex-1 overflow-y-auto" : "w-96 shrink-0 overflow-y-auto border-e"}>
        {found.map((agent) => (
          <AgentRow key={agent.name} agent={agent} tools={tools} />
        ))}
      </ul>
      {!narrow && (
        <ReactFlowProvider>
          <Canvas
            aria-label="Map of agents and their tools"
            graph={graph}
            {...READ_ONLY}
            nodesFocusable={false}
            onNodeClick={(_, { data }) => router.push(pathOf(data))}
          />
        </ReactFlowProvider>
      )}
    </div>
  );
}

export function Home() {
  const [agents, tools] = [useAgents(), useTools()];
  const [search, setSearch] = useState("");
  return (
    <>
      <PageHeader title="Agents">
        <SearchBox label="Search agents" className="w-40 sm:w-56" value={search} onChange={setSearch} />
        <NewAgent />
      </PageHeader>
      <FirstModel />
      <Loaded query={agents}>
        {(all) =>
          all.length === 0 ? (
            <NoAgents />
          ) : (
            <Loaded query={tools}>{(allTools) => <Overview agents={all} tools={allTools} search={search} />}</Loaded>
          )
        }
      </Loaded>
    </>
  );
}
