import { type Edge, Panel, useReactFlow } from "@xyflow/react";
import { Blocks, FoldVertical, LayoutGrid, Plus, Redo2, Undo2 } from "lucide-react";
import { type DragEvent, useEffect, useMemo, useState } from "react";
import type { Agent, TagFilter } from "@/lib/core/definitions/agent";
import type { ToolSummary } from "../../data/api";
import type { Activity } from "../../runs/steps/call-status";
import { Button, IconButton } from "../../ui/button";
import { NewToolDialog } from "../tools/list/new-tool-dialog";
import { agentGraph, SHOWN_WHEN_COLLAPSED } from "./agent-graph";
import { Canvas } from "./canvas";
import { addTag, addTool, type Gesture, remove, swapModel, tagTool } from "./gestures";
import type { Card, CardNode } from "./graph";
import { DRAG_TYPE, Palette, type PaletteItem } from "./palette";
import type { Gestures } from "./use-gestures";

const EXPAND_BY = 24;

type Props = {
  name: string;
  agent: Pick<Agent, "tags" | "model" | "layout">;
  /** The filter including the tag that is being typed. */
  filter: TagFilter;
  tools: ToolSummary[];
  activity: Activity;
  gestures: Gestures;
  onSelect(card: Card | undefined): void;
};

function useUndoKeys({ undo, redo }: Gestures) {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const key = event.key.toLowerCase();
      const typing = (event.target as Element).closest("input, textarea, .nokey");
      if (typing || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
      event.preventDefault();
      (key === "y" || event.shiftKey ? redo : undo)?.();
    }
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [undo, redo]);
}

export function AgentCanvas({ name, agent, filter, tools, activity, gestures, onSelect }: Props) {
  const flow = useReactFlow<CardNode>();
  const [shown, setShown] = useState<Record<string, number>>({});
  const [open, setOpen] = useState<"palette" | "new-tool">();
  const graph = useMemo(
    () => agentGraph({ name, model: agent.model, filter, tools, activity, shown }),
    [name, agent.model, filter, tools, activity, shown],
  );
  useUndoKeys(gestures);

  const { perform } = gestures;
  const cardOf = (id: string | null | undefined) => graph.nodes.find((node) => node.id === id)?.data;
  const toolOf = (toolName?: string) => tools.filter((tool) => tool.name === toolName);

  function gestureOfAdding(item: PaletteItem, onto?: Card): Gesture {
    if (item.kind === "model") return swapModel(item.name);
    if (item.kind === "tag") return addTag(agent.tags, item.name);
    const [tool] = toolOf(item.name) as [ToolSummary];
    return onto?.kind === "tag" ? tagTool(tool, onto.name) : addTool(name, agent.tags, tool, tools);
  }

  function onDrop(event: DragEvent) {
    const dragged = event.dataTransfer.getData(DRAG_TYPE);
    const target = event.target as Element;
    const onto = cardOf(target.closest(".react-flow__node")?.getAttribute("data-id"));
    if (dragged && !target.closest(".react-flow__panel")) perform(() => gestureOfAdding(JSON.parse(dragged), onto));
  }

  async function onBeforeDelete({ nodes, edges }: { nodes: CardNode[]; edges: Edge[] }) {
    // React Flow also lists the edges of deleted nodes. Only an edge that the user selected should remove a tag.
    const ends = edges
      .filter((edge) => edge.selected)
      .map(({ source, target }) => ({ from: cardOf(source), to: cardOf(target) }));
    const cards = [
      ...nodes.map(({ data }) => data),
      ...ends.flatMap(({ from, to }) => (from?.kind === "agent" && to ? to : [])),
    ];
    const removal = {
      tags: cards.filter(({ kind }) => kind === "tag").map((card) => card.name),
      tools: cards.filter(({ kind }) => kind === "tool").flatMap((card) => toolOf(card.name)),
      edges: ends.flatMap(({ from, to }) =>
        from?.kind === "tag" ? toolOf(to?.name).map((tool) => ({ tag: from.name, tool })) : [],
      ),
    };
    if (Object.values(removal).flat().length > 0) perform(() => remove(agent.tags, removal));
    // React Flow must not delete anything itself. The graph is redrawn when the definitions change.
    return false;
  }

  function remember(moved: CardNode[]) {
    const layout = {
      ...agent.layout,
      ...Object.fromEntries(moved.map(({ id, position: { x, y } }) => [id, { x: Math.round(x), y: Math.round(y) }])),
    };
    perform(() => ({ label: "Moved a node", quiet: true, agent: { layout } }));
  }

  function activate(card: Card) {
    if (card.kind === "more")
      setShown({ ...shown, [card.name]: (shown[card.name] ?? SHOWN_WHEN_COLLAPSED) + EXPAND_BY });
    else onSelect(card);
  }

  return (
    <Canvas
      aria-label="Canvas"
      graph={graph}
      positions={agent.layout}
      deleteKeyCode={["Backspace", "Delete"]}
      connectionRadius={40}
      onBeforeDelete={onBeforeDelete}
      onConnect={({ source, target }) =>
        perform(() => gestureOfAdding({ kind: "tool", name: cardOf(target)?.name ?? "" }, cardOf(source)))
      }
      onDragOver={(event) => event.preventDefault()}
      onDrop={onDrop}
      onNodeDragStop={(_, __, moved) => remember(moved)}
      onNodeClick={(_, { data }) => activate(data)}
      onPaneClick={() => onSelect(undefined)}
      onKeyUp={({ key, target }) => {
        const focused = cardOf((target as Element).getAttribute("data-id"));
        if (focused && key === "Enter") activate(focused);
        const selected = flow.getNodes().filter((node) => node.selected);
        if (focused && key.startsWith("Arrow") && selected.length > 0) remember(selected);
      }}
      controls={
        <>
          <IconButton
            small
            label="Arrange automatically"
            icon={LayoutGrid}
            disabled={!agent.layout}
            onClick={() => perform(() => ({ label: "Arranged the nodes", quiet: true, agent: { layout: undefined } }))}
          />
          {Object.keys(shown).length > 0 && (
            <IconButton small label="Collapse large tags" icon={FoldVertical} onClick={() => setShown({})} />
          )}
          <IconButton small label="Undo" icon={Undo2} disabled={!gestures.undo} onClick={gestures.undo} />
          <IconButton small label="Redo" icon={Redo2} disabled={!gestures.redo} onClick={gestures.redo} />
        </>
      }
    >
      <Panel position="top-left" className="m-3! flex flex-col items-start gap-2">
        <div className="flex gap-1.5">
          <Button
            icon={Blocks}
            aria-expanded={open === "palette"}
            onClick={() => setOpen(open === "palette" ? undefined : "palette")}
          >
            Palette
          </Button>
          <Button icon={Plus} onClick={() => setOpen("new-tool")}>
            New tool
          </Button>
        </div>
        {open === "palette" && (
          <Palette
            tools={tools}
            filter={agent.tags}
            model={agent.model}
            onAdd={(item) => perform(() => gestureOfAdding(item))}
          />
        )}
      </Panel>
      {graph.nodes.length === 2 && (
        <Panel position="bottom-center" className="mb-16! text-center text-muted">
          No tools yet. Make a new one, or drag some in from the palette.
        </Panel>
      )}
      {open === "new-tool" && (
        <NewToolDialog
          onCreated={(tool) => perform(() => addTool(name, agent.tags, tool, tools))}
          onClose={() => setOpen(undefined)}
        />
      )}
    </Canvas>
  );
}
