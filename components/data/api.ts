import { createTanstackQueryUtils } from "@orpc/tanstack-query";
import { createClient, type Outputs } from "@/lib/api/client";
import { ReinsError } from "@/lib/core/errors";
import { PROJECT_HEADER } from "@/lib/core/projects";
import { PERSON_HEADER } from "@/lib/core/roles";
import { pageProject } from "./page-project";
import { pageUserId } from "./storage-owner";

export const API_URL = "/api/v1";

export const api = createClient(API_URL, undefined, () => ({
  [PERSON_HEADER]: pageUserId() ?? "",
  [PROJECT_HEADER]: encodeURIComponent(pageProject()?.name ?? ""),
}));

export const queries = createTanstackQueryUtils(api);

export type ToolSummary = Outputs["tools"]["list"]["items"][number];
export type StoredTool = Outputs["tools"]["get"];
export type StoredAgent = Outputs["agents"]["get"];
export type StoredModel = Outputs["models"]["get"];
export type StoredConnection = Outputs["connections"]["get"];

export const hasErrorCode = (error: unknown, code: ReinsError["code"]): boolean =>
  error instanceof ReinsError && error.code === code;
