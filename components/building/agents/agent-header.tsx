import type { ReactNode } from "react";
import { pathTo } from "../../data/paths";
import { PageHeader } from "../../ui/layout";
import { Switcher } from "../../ui/switcher";
import { PublishedState } from "../versions/published-state";

const VIEWS = {
  Build: pathTo.agent,
  Tests: pathTo.tests,
  "Tool choice": pathTo.choice,
  Versions: pathTo.versions,
  Chat: pathTo.chatSettings,
  Endpoints: pathTo.endpoints,
  Triggers: pathTo.triggers,
  Runs: (agent: string) => pathTo.runs({ agent }),
};

export function AgentHeader({
  name,
  view,
  children,
}: {
  name: string;
  view: keyof typeof VIEWS;
  children?: ReactNode;
}) {
  const views = Object.entries(VIEWS).map(([label, pathOf]) => ({
    label,
    href: pathOf(name),
    current: label === view,
  }));
  return (
    <PageHeader parent={{ label: "Agents", href: "/" }} title={name} views={<Switcher label="Agent" views={views} />}>
      <PublishedState agent={name} offersPublishing={view !== "Versions"} />
      {children}
    </PageHeader>
  );
}
