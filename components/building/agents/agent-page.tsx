"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useEffect, useMemo, useState } from "react";
import { Group, Panel } from "react-resizable-panels";
import { matches, withTags } from "@/lib/core/definitions/tag-filter";
import { api, queries, type StoredAgent, type ToolSummary } from "../../data/api";
import { useTools } from "../../data/lists";
import { pathTo } from "../../data/paths";
import { refresh } from "../../data/refresh";
import { useDraft } from "../../data/use-draft";
import { Playground } from "../../runs/playground/playground";
import { useConversation } from "../../runs/playground/use-conversation";
import { activityOf } from "../../runs/steps/call-status";
import { Divider, useIsNarrow } from "../../ui/layout";
import { useRouter } from "../../ui/navigation";
import { Loaded } from "../../ui/states";
import { Tabs } from "../../ui/tabs";
import { AgentCanvas } from "../canvas/agent-canvas";
import type { Card } from "../canvas/graph";
import { useGestures } from "../canvas/use-gestures";
import { DefinitionMenu } from "../definitions/definition-menu";
import { DraftStatus } from "../definitions/draft-status";
import type { Typing } from "./agent-form";
import { revisionOf } from "./agent-form";
import { AgentHeader } from "./agent-header";
import { Inspector } from "./inspector";

const AUTOSAVE_MS = 400;

function useAgentDraft(stored: StoredAgent) {
  const { name } = stored;
  const client = useQueryClient();
  const draft = useDraft({
    key: `draft/${stored.id}`,
    stored: useMemo(() => revisionOf(stored), [stored]),
    fetch: () => api.agents.get({ name }).then(revisionOf),
    put: (form, revision) =>
      api.agents.save({ name, revision, ...form }).finally(() => {
        for (const area of [queries.agents, queries.versions]) void refresh(client, area.key());
      }),
  });
  const { form, dirty, save } = draft;
  // biome-ignore lint/correctness/useExhaustiveDependencies: every edit restarts the wait.
  useEffect(() => {
    const timer = dirty ? setTimeout(save, AUTOSAVE_MS) : undefined;
    return () => clearTimeout(timer);
  }, [form, dirty, save]);
  // Save immediately when the user leaves the page.
  useEffect(() => {
    document.addEventListener("visibilitychange", save);
    return () => {
      document.removeEventListener("visibilitychange", save);
      void save();
    };
  }, [save]);
  return draft;
}

function AgentEditor({ stored, tools }: { stored: StoredAgent; tools: ToolSummary[] }) {
  const { name } = stored;
  const router = useRouter();
  const draft = useAgentDraft(stored);
  const { form, edit } = draft;
  const gestures = useGestures(name, form, edit);
  const conversation = useConversation(stored);
  const [selected, setSelected] = useState<Card>();
  const [typing, setTyping] = useState<Typing>();

  const filter = useMemo(
    () => (typing?.text ? { ...form.tags, [typing.mode]: withTags(form.tags[typing.mode], [typing.text]) } : form.tags),
    [form.tags, typing],
  );
  const steps = conversation.latest.state?.steps;
  const activity = useMemo(() => activityOf(steps ?? []), [steps]);

  const inspector = (
    <Inspector
      name={name}
      form={form}
      edit={edit}
      filter={filter}
      tools={tools}
      gestures={gestures}
      selected={selected}
      onSelect={setSelected}
      onTyping={setTyping}
    />
  );
  const canvas = (
    <ReactFlowProvider>
      <AgentCanvas
        name={name}
        agent={form}
        filter={filter}
        tools={tools}
        activity={activity}
        gestures={gestures}
        onSelect={setSelected}
      />
    </ReactFlowProvider>
  );
  const playground = (
    <Playground
      agent={name}
      tools={tools.filter((tool) => matches(form.tags, tool.tags))}
      suggestions={form.suggestions}
      conversation={conversation}
      prepare={draft.save}
    />
  );

  return (
    <>
      <AgentHeader name={name} view="Build">
        <span role="status" className="me-1 text-xs text-muted">
          {!draft.dirty ? "Saved" : draft.error || draft.clashes.length > 0 ? "Not saved" : "Saving…"}
        </span>

        <DefinitionMenu
          kind="agent"
          name={name}
          prepare={draft.save}
          onMoved={(to) => {
            if (!to) draft.discard();
            router.replace(to ? pathTo.agent(to) : "/");
          }}
        />
      </AgentHeader>
      <DraftStatus draft={draft} />
      {useIsNarrow() ? (
        <Tabs
          label="Panes"
          tabs={[
            { label: "Chat", content: playground, keepMounted: true },
            { label: "Canvas", content: canvas },
            { label: "Edit", content: inspector },
          ]}
        />
      ) : (
        <Group className="min-h-0 flex-1">
          <Panel defaultSize={330} minSize={280}>
            {inspector}
          </Panel>
          <Divider />
          <Panel minSize={240}>{canvas}</Panel>
          <Divider />
          <Panel defaultSize="29%" minSize={300}>
            {playground}
          </Panel>
        </Group>
      )}
      {gestures.dialog}
    </>
  );
}

export function AgentPage({ name }: { name: string }) {
  const agent = useQuery(queries.agents.get.queryOptions({ input: { name }, gcTime: 0 }));
  const tools = useTools();
  return (
    <Loaded query={agent}>
      {(stored) => <Loaded query={tools}>{(all) => <AgentEditor stored={stored} tools={all} />}</Loaded>}
    </Loaded>
  );
}
