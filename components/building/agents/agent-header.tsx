import type { ReactNode } from "react";
import { pathTo } from "../../data/paths";
import { buttonClass } from "../../ui/button";
import { Tag } from "../../ui/forms/tags";
import { PageHeader } from "../../ui/layout";
import { Link } from "../../ui/navigation";
import { Switcher } from "../../ui/switcher";
import { useVersions } from "../versions/use-versions";

/** Shows the published version. Publish links to the diff, so that changes are always reviewed first. */
function PublishedState({ agent, offersPublishing }: { agent: string; offersPublishing: boolean }) {
  const versions = useVersions(agent).data;
  if (!versions) return null;
  const { published, changed } = versions;
  return (
    <span className="me-1.5 flex items-center gap-1.5">
      <Tag>{published ? `Published: version ${published}` : "Not published"}</Tag>
      {changed && offersPublishing && (
        <Link href={pathTo.versions(agent)} prefetch={false} className={buttonClass("plain", true)}>
          Publish
        </Link>
      )}
    </span>
  );
}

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
