import { allows, type Rank } from "@/lib/core/roles";

const PLACES: { label: string; href: string; section: RegExp; role: Rank }[] = [
  { label: "Agents", href: "/", section: /^\/($|agents)/, role: "builder" },
  { label: "Tools", href: "/tools", section: /^\/(tools|import)/, role: "builder" },
  { label: "Runs", href: "/runs", section: /^\/(runs|compare)/, role: "operator" },
  { label: "Approvals", href: "/approvals", section: /^\/approvals/, role: "operator" },
  { label: "Chat", href: "/chat", section: /^\/chat/, role: "member" },
  { label: "Models", href: "/models", section: /^\/models/, role: "builder" },
  { label: "Connections", href: "/connections", section: /^\/connections/, role: "builder" },
  { label: "People", href: "/people", section: /^\/(people|audit)/, role: "admin" },
  { label: "Settings", href: "/settings", section: /^\/settings/, role: "member" },
];

/** The places in the top bar that a role may open. */
export const placesFor = (role: Rank | undefined) => PLACES.filter((place) => role && allows(role, place.role));
