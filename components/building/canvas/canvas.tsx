import {
  Background,
  type Edge,
  Panel,
  ReactFlow,
  type ReactFlowProps,
  useEdgesState,
  useNodesState,
  useReactFlow,
  type XYPosition,
} from "@xyflow/react";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { sameJson } from "@/lib/core/json/json";
import { IconButton } from "../../ui/button";
import { CardView } from "./card";
import { autoPositions, type CardNode, type Graph } from "./graph";

const NODE_TYPES = { card: CardView };
const FIT = { padding: { x: "20px", y: "52px" }, maxZoom: 1.1 } as const;

type Props = ReactFlowProps<CardNode, Edge> & {
  graph: Graph;
  /** Positions that override the automatic layout. */
  positions?: Record<string, XYPosition>;
  controls?: ReactNode;
};

/** Draws a graph that the caller builds. It holds only selection and drag state. Needs a ReactFlowProvider. */
export function Canvas({ graph, positions, controls, children, ...props }: Props) {
  const flow = useReactFlow();
  const [nodes, setNodes, onNodesChange] = useNodesState<CardNode>([]);
  const [edges, setEdges, onEdgesChange] = useEdgesState<Edge>([]);
  const movedByUser = useRef(false);

  // A run restyles nodes many times a second. The layout is recomputed only when nodes or edges are added or removed.
  const shape = [...graph.nodes, ...graph.edges].map(({ id }) => id).join("\n");
  // biome-ignore lint/correctness/useExhaustiveDependencies: `shape` changes whenever the layout must.
  const automatic = useMemo(() => autoPositions(graph), [shape]);

  useEffect(() => {
    setNodes((shown) => {
      const before = new Map(shown.map((node) => [node.id, node]));
      return graph.nodes.map((node) => {
        const old = before.get(node.id);
        const position =
          (old?.dragging && old.position) || positions?.[node.id] || automatic.get(node.id) || node.position;
        return { ...old, ...node, position, data: old && sameJson(old.data, node.data) ? old.data : node.data };
      });
    });
    setEdges((shown) => {
      const selected = new Set(shown.filter((edge) => edge.selected).map(({ id }) => id));
      return graph.edges.map((edge) => ({ ...edge, selected: selected.has(edge.id) }));
    });
  }, [graph, positions, automatic, setNodes, setEdges]);

  const frame = useRef<HTMLDivElement>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each new layout is fitted to the view.
  useEffect(() => {
    // An observer also fires once at the start.
    const observer = new ResizeObserver(() => movedByUser.current || flow.fitView(FIT));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, [automatic, flow.fitView]);

  const zoom = (act: () => unknown, byUser: boolean) => () => {
    movedByUser.current = byUser;
    act();
  };
  return (
    <div ref={frame} dir="ltr" className="size-full min-h-0 flex-1">
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onMove={(event) => {
          if (event) movedByUser.current = true;
        }}
        fitView
        fitViewOptions={FIT}
        minZoom={0.15}
        panActivationKeyCode={null}
        {...props}
      >
        <Background gap={20} />
        <Panel position="bottom-left" className="m-3! flex rounded-lg border bg-raised p-0.5">
          <IconButton small label="Zoom in" icon={ZoomIn} onClick={zoom(flow.zoomIn, true)} />
          <IconButton small label="Zoom out" icon={ZoomOut} onClick={zoom(flow.zoomOut, true)} />
          <IconButton small label="Fit to view" icon={Maximize} onClick={zoom(() => flow.fitView(FIT), false)} />
          {controls}
        </Panel>
        {children}
      </ReactFlow>
    </div>
  );
}

export const READ_ONLY = {
  nodesDraggable: false,
  nodesConnectable: false,
  edgesFocusable: false,
  elementsSelectable: false,
  deleteKeyCode: null,
} as const;
