import type { Agent } from "../../core/definitions/agent";
import type { NamedTool } from "../../core/definitions/tool";

export type Finding = {
  code: string;
  /** The tool that the finding is about. Absent if it is about the agent. */
  tool?: string;
  title: string;
  reason: string;
  /** Fields to replace, on that tool or on the agent. */
  fix?: { label: string; tool?: Partial<NamedTool>; agent?: Partial<Agent> };
};
