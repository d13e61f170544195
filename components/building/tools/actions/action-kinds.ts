import { Blocks, Bot, Braces, Database, Globe, type LucideIcon, MessageSquareText, Sheet, Wrench } from "lucide-react";
import type { Action } from "@/lib/core/definitions/actions";
import { METHODS } from "@/lib/core/tools/http";

export const METHOD_OPTIONS = METHODS.map((method): [typeof method, string] => [method, method]);

type ActionKind = { label: string; icon: LucideIcon; blank: Action };

const CODE = "// The inputs are in `input`. What you return is the result.\nreturn input;\n";

export const ACTION_KINDS: Record<Action["kind"], ActionKind> = {
  http: { label: "Call an API", icon: Globe, blank: { kind: "http", connection: "", method: "GET", path: "/" } },
  fixed: { label: "Give a fixed reply", icon: MessageSquareText, blank: { kind: "fixed", reply: "" } },
  agent: { label: "Ask another agent", icon: Bot, blank: { kind: "agent", agent: "" } },
  sql: { label: "Query a database", icon: Database, blank: { kind: "sql", connection: "", statement: "" } },
  table: {
    label: "Search a spreadsheet",
    icon: Sheet,
    blank: { kind: "table", table: "", file: "", rows: 0, columns: [] },
  },
  code: { label: "Run code", icon: Braces, blank: { kind: "code", code: CODE } },
  mcp: { label: "Call an MCP server", icon: Blocks, blank: { kind: "mcp", connection: "", tool: "" } },
};

export const iconOfKind = (kind: string): LucideIcon => ACTION_KINDS[kind as Action["kind"]]?.icon ?? Wrench;
