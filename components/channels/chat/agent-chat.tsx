"use client";

import { useQuery } from "@tanstack/react-query";
import { MessageSquareOff } from "lucide-react";
import { api, queries } from "../../data/api";
import { pathTo } from "../../data/paths";
import { useCan } from "../../data/use-role";
import { buttonClass } from "../../ui/button";
import { Link } from "../../ui/navigation";
import { Empty, Loaded } from "../../ui/states";
import { Chat } from "./chat";

const CHATS = { label: "Chat", href: "/chat" };

// Each access to `api.chat` creates a new object, which would reopen the stream.
const chatApi = api.chat;

const TO_APPROVALS = (
  <Link href="/approvals" className="link whitespace-nowrap">
    Open Approvals
  </Link>
);

export function AgentChat({ name }: { name: string }) {
  const agents = useQuery(queries.chat.agents.queryOptions({ input: { name } }));
  const [approves, builds] = [useCan("operator"), useCan("builder")];
  return (
    <Loaded query={agents}>
      {({ items: [agent] }) =>
        agent ? (
          <Chat
            api={chatApi}
            agent={agent}
            storageKey={`chat/${name}`}
            parent={CHATS}
            forStaff={approves && TO_APPROVALS}
          />
        ) : (
          <Empty icon={MessageSquareOff} title={`${name} is not published`} text="A chat runs the published version.">
            <Link href={builds ? pathTo.versions(name) : CHATS.href} className={buttonClass()}>
              {builds ? "Go to its versions" : "Pick another agent"}
            </Link>
          </Empty>
        )
      }
    </Loaded>
  );
}
