import { Bot, Globe, type LucideIcon, MessageSquareText, Wrench } from "lucide-react";
import type { Action } from "@/lib/core/definitions/actions";

type ActionKind = { label: string; icon: LucideIcon; blank: Action };

export const ACTION_KINDS: Partial<Record<string, ActionKind>> = {
  http: { label: "Call an API", icon: Globe, blank: { kind: "http", connection: "", method: "GET", path: "/" } },
  fixed: { label: "Give a fixed reply", icon: MessageSquareText, blank: { kind: "fixed", reply: "" } },
  agent: { label: "Ask another agent", icon: Bot, blank: { kind: "agent", agent: "" } },
};

export const iconOfKind = (kind: string): LucideIcon => ACTION_KINDS[kind]?.icon ?? Wrench;
