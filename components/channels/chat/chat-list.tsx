"use client";

import { useQuery } from "@tanstack/react-query";
import { ChevronRight, MessageSquare } from "lucide-react";
import { Link } from "../../ui/navigation";
import { queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useCan } from "../../data/use-role";
import { buttonClass } from "../../ui/button";
import { PageHeader } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";

function NonePublished() {
  const builds = useCan("builder");
  const text = builds ? "Publish one under its Versions, and it appears here." : "Ask a builder to publish one.";
  return (
    <Empty icon={MessageSquare} title="No agent is published yet" text={text}>
      {builds && (
        <Link href="/" className={buttonClass("primary")}>
          Go to your agents
        </Link>
      )}
    </Empty>
  );
}

export function ChatList() {
  const agents = useQuery(queries.chat.agents.queryOptions({ input: { limit: 10_000 } }));
  return (
    <>
      <PageHeader title="Chat" />
      <Loaded query={agents}>
        {({ items }) =>
          items.length === 0 ? (
            <NonePublished />
          ) : (
            <div className="overflow-y-auto">
              <ul aria-label="Published agents" className="mx-auto max-w-2xl divide-y py-2">
                {items.map(({ name, description }) => (
                  <li key={name}>
                    <Link href={pathTo.chat(name)} className="flex items-center gap-3 px-4 py-3 hover:bg-sunken">
                      <MessageSquare className="text-muted" />
                      <div className="min-w-0 flex-1">
                        <bdi className="font-medium wrap-anywhere">{name}</bdi>
                        <p className="line-clamp-2 text-muted">
                          <bdi>{description}</bdi>
                        </p>
                      </div>
                      <ChevronRight className="text-muted" />
                    </Link>
                  </li>
                ))}
              </ul>
            </div>
          )
        }
      </Loaded>
    </>
  );
}
