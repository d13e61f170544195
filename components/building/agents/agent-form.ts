import type { Agent } from "@/lib/core/definitions/agent";
import type { StoredAgent } from "../../data/api";
import type { Revision } from "../../data/use-draft";

export type AgentEditProps = { form: Agent; edit(patch: Partial<Agent>): void };

export const revisionOf = ({ id, name, revision, updatedAt, ...form }: StoredAgent): Revision<Agent> => ({
  form,
  revision,
  updatedAt,
});
