import { Graph as Dagre, layout } from "@dagrejs/dagre";
import type { Edge, Node, XYPosition } from "@xyflow/react";
import type { LucideIcon } from "lucide-react";
import type { Status } from "@/lib/core/run/run-state";

export type NodeKind = "model" | "agent" | "tag" | "tool" | "more";

export type Card = {
  kind: NodeKind;
  name: string;
  icon: LucideIcon;
  title?: string;
  detail?: string;
  asks?: boolean;
  /** Shown, but not available to the agent. */
  out?: boolean;
  status?: Status;
  current?: boolean;
};

export type CardNode = Node<Card, "card">;
export type Graph = { nodes: CardNode[]; edges: Edge[] };

const WIDTHS: Record<NodeKind, number> = { model: 204, agent: 204, tag: 132, tool: 236, more: 236 };
const HEIGHT = 48;
const MODEL_GAP = 44;

export const idOf = (kind: NodeKind, name = ""): string => `${kind}:${name}`;

export const nodeOf = (card: Card, id = idOf(card.kind, card.name)): CardNode => ({
  id,
  type: "card",
  data: card,
  position: { x: 0, y: 0 },
  width: WIDTHS[card.kind],
  height: HEIGHT,
  ariaLabel: `${card.kind === "more" ? "Show" : card.kind} ${card.title ?? card.name}`,
  deletable: card.kind === "tag" || card.kind === "tool",
});

export function edgeOf(source: CardNode, target: CardNode): Edge {
  const { status, current, out } = target.data;
  const marked = status === "failed" || status === "waiting" ? status : current ? "running" : undefined;
  return {
    id: `${source.id}/${target.id}`,
    source: source.id,
    target: target.id,
    ...(source.data.kind === "model" && { targetHandle: "model" }),
    ariaLabel: `${source.data.name} to ${target.data.title ?? target.data.name}`,
    className: out || source.data.out ? "out" : marked,
    animated: status === "running" && !source.data.out,
    deletable: target.deletable,
  };
}

/** Left to right. A model sits above its agent, which saves a column. */
export function autoPositions({ nodes, edges }: Graph): Map<string, XYPosition> {
  const dagre = new Dagre().setGraph({ rankdir: "LR", nodesep: 14, ranksep: 44 }).setDefaultEdgeLabel(() => ({}));
  const fromModel = edges.filter(({ targetHandle }) => targetHandle === "model");
  for (const { id, width, height, data } of nodes) if (data.kind !== "model") dagre.setNode(id, { width, height });
  for (const edge of edges) if (!fromModel.includes(edge)) dagre.setEdge(edge.source, edge.target);
  layout(dagre);

  const positions = new Map<string, XYPosition>();
  for (const id of dagre.nodes()) {
    const { x, y, width, height } = dagre.node(id);
    // Dagre stacks siblings from the bottom up.
    positions.set(id, { x: x - width / 2, y: -y - height / 2 });
  }
  for (const { source, target } of fromModel) {
    const { x, y } = positions.get(target) ?? { x: 0, y: 0 };
    positions.set(source, { x, y: y - HEIGHT - MODEL_GAP });
  }
  return positions;
}
