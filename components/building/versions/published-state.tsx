import Link from "next/link";
import { pathTo } from "../../data/paths";
import { buttonClass } from "../../ui/button";
import { Tag } from "../../ui/tags";
import { useVersions } from "./use-versions";

/** What callers get. Publishing leads to the diff, so that nothing goes out unseen. */
export function PublishedState({ agent, offersPublishing }: { agent: string; offersPublishing: boolean }) {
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
