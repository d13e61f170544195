import { ReactFlowProvider } from "@xyflow/react";
import { Bot, Wrench } from "lucide-react";
import { useMemo } from "react";
import type { RunState } from "@/lib/core/run/run-state";
import { count } from "@/lib/core/text/words";
import { Canvas, READ_ONLY } from "../../building/canvas/canvas";
import { edgeOf, type Graph, nodeOf } from "../../building/canvas/graph";
import { activityOf } from "../steps/call-status";

/**
 * Every tool that the run calls, with its status at `position`. The graph covers the whole run, so playback moves no
 * nodes.
 */
function runGraph({ started, steps }: RunState, position: number): Graph {
  const activity = activityOf(steps.slice(0, position));
  const calls = steps.flatMap((step) => step.calls);
  const agent = nodeOf({
    kind: "agent",
    name: started.agent,
    icon: Bot,
    detail: steps[position - 1]?.model.name ?? steps[0]?.model.name,
  });
  const tools = [...new Set(calls.map(({ command }) => command.name))].map((name) => {
    const own = calls.filter(({ command }) => command.name === name);
    return nodeOf({
      kind: "tool",
      name,
      icon: Wrench,
      asks: own.some(({ question }) => question),
      detail: count(own.length, "call"),
      ...activity.get(name),
    });
  });
  return { nodes: [agent, ...tools], edges: tools.map((tool) => edgeOf(agent, tool)) };
}

export function RunCanvas({ state, position }: { state: RunState; position: number }) {
  const graph = useMemo(() => runGraph(state, position), [state, position]);
  return (
    <ReactFlowProvider>
      <Canvas aria-label="Canvas" graph={graph} {...READ_ONLY} nodesFocusable={false} />
    </ReactFlowProvider>
  );
}
