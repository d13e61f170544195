import type { Agent } from "@/lib/core/definitions/agent";
import type { StoredAgent } from "../data/api";
import type { Version } from "../data/use-draft";

export type AgentEditProps = { form: Agent; edit(patch: Partial<Agent>): void };

export const versionOf = ({ id, name, revision, updatedAt, ...form }: StoredAgent): Version<Agent> => ({
  form,
  revision,
  updatedAt,
});
