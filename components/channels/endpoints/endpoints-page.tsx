"use client";

import { useQuery } from "@tanstack/react-query";
import { KeyList } from "../../access/keys/api-keys";
import { AgentHeader } from "../../building/agents/agent-header";
import { queries } from "../../data/api";
import { useCan } from "../../data/use-role";
import { buttonClass } from "../../ui/button";
import { Section } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Loaded } from "../../ui/states";
import { NotPublished } from "../not-published";
import { KEY_VARIABLE } from "./curl";
import { SnippetTabs } from "./snippet-tabs";
import { mcpSnippets, openAiSnippets, restSnippets } from "./snippets";

const CHANNELS = [
  {
    title: "REST API",
    text: "Returns the whole run, with its steps. Needs an operator key.",
    route: "runs.start",
    snippetsFor: restSnippets,
  },
  {
    title: "OpenAI client",
    text: "The agent is a model, streamed or not. Returns only answers. A chat key is enough.",
    route: "openai.complete",
    snippetsFor: openAiSnippets,
  },
  {
    title: "MCP",
    text: "The agent is a tool of another assistant. Returns only answers. A chat key is enough.",
    route: "mcp",
    snippetsFor: mcpSnippets,
  },
];

function Keys({ agent }: { agent: string }) {
  const isAdmin = useCan("admin");
  return (
    <Section title="Keys">
      <p className="text-muted">
        {isAdmin ? "A key made here reaches only this agent." : "Ask an admin for a key that reaches only this agent."}{" "}
        The code below reads it from <code className="font-mono text-xs">{KEY_VARIABLE}</code>.
      </p>
      {isAdmin && <KeyList agent={agent} />}
    </Section>
  );
}

export function EndpointsPage({ name }: { name: string }) {
  const agent = useQuery(queries.agents.get.queryOptions({ input: { name } }));
  const versions = useQuery(queries.versions.list.queryOptions({ input: { name, limit: 1 } }));
  return (
    <>
      <AgentHeader name={name} view="Endpoints" />
      <Loaded query={agent}>
        {({ suggestions }) => (
          <div className="overflow-y-auto">
            <div className="mx-auto max-w-3xl py-2">
              <NotPublished agent={name}>
                {versions.data?.published === null && "This agent is not published, so nothing below reaches it yet."}
              </NotPublished>
              <Keys agent={name} />
              {CHANNELS.map(({ title, text, route, snippetsFor }) => (
                <Section
                  key={title}
                  title={title}
                  text={text}
                  aside={
                    <Link href={`/reference?route=${route}`} className={buttonClass("quiet", true)}>
                      Reference
                    </Link>
                  }
                >
                  <SnippetTabs
                    label={title}
                    snippets={snippetsFor({
                      origin: location.origin,
                      agent: name,
                      message: suggestions?.[0] ?? "Hello",
                    })}
                  />
                </Section>
              ))}
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
