import type { Agent, TagFilter } from "@/lib/core/definitions/agent";
import type { StoredAgent, ToolSummary } from "../../data/api";
import type { Revision } from "../../data/use-draft";
import type { Mode } from "../canvas/agent-graph";
import type { Card } from "../canvas/graph";
import type { Gestures } from "../canvas/use-gestures";

export type AgentEditProps = { form: Agent; edit(patch: Partial<Agent>): void };

/** A tag that is being typed into one of the filter's fields. */
export type Typing = { mode: Mode; text: string };

export type InspectorProps = AgentEditProps & {
  name: string;
  /** The filter including the tag that is being typed. */
  filter: TagFilter;
  tools: ToolSummary[];
  gestures: Gestures;
  selected: Card | undefined;
  onSelect(card: Card | undefined): void;
  onTyping(typing: Typing): void;
};

export const revisionOf = ({ id, name, revision, updatedAt, ...form }: StoredAgent): Revision<Agent> => ({
  form,
  revision,
  updatedAt,
});
