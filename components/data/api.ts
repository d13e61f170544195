import { createTanstackQueryUtils } from "@orpc/tanstack-query";
import { createClient, type Outputs } from "@/lib/api/client";
import { PERSON_HEADER } from "@/lib/core/roles";
import { pagePerson } from "./person";

export const API_URL = "/api/v1";

export const api = createClient(API_URL, undefined, () => ({ [PERSON_HEADER]: pagePerson() ?? "" }));

export const queries = createTanstackQueryUtils(api);

export type ToolSummary = Outputs["tools"]["list"]["items"][number];
export type StoredTool = Outputs["tools"]["get"];
export type StoredAgent = Outputs["agents"]["get"];
export type StoredModel = Outputs["models"]["get"];
export type StoredConnection = Outputs["connections"]["get"];
