import type { Role } from "@/lib/core/roles";

export const ROLE_LABELS: Record<Role, string> = {
  chat: "Chat only",
  operator: "Operator",
  builder: "Builder",
  admin: "Admin",
};
