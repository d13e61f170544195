import { pathTo } from "../data/paths";
import { buttonClass } from "../ui/button";
import { Link } from "../ui/navigation";
import { Callout } from "../ui/states";

/** Warns that a channel does not work until the agent is published. Renders nothing without a text. */
export function NotPublished({ agent, children }: { agent: string; children: string | false }) {
  const toVersions = (
    <Link href={pathTo.versions(agent)} className={buttonClass("plain", true)}>
      Go to Versions
    </Link>
  );
  return (
    <Callout tone="waiting" className="mx-4 mt-2" actions={toVersions}>
      {children}
    </Callout>
  );
}
