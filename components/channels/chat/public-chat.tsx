"use client";

import { QueryClient, QueryClientProvider, useQuery, useQueryClient } from "@tanstack/react-query";
import { LogIn, MessageSquareOff } from "lucide-react";
import { useEffect, useState, useSyncExternalStore } from "react";
import { hasErrorCode } from "../../data/api";
import { Button } from "../../ui/button";
import { Empty, Loaded, Loading } from "../../ui/states";
import { Chat } from "./chat";
import { ASK_EVERY_MS, HostPage } from "./host-page";
import type { ChatApi } from "./use-chat";
import { anonymousApi, customerApi } from "./visitor-api";

type Props = { token: string; connect(): ChatApi; isCustomer?: boolean };

function ChatOrRefusal({ token, connect, isCustomer }: Props) {
  const [api] = useState(connect);
  const agents = useQuery({
    queryKey: ["chat", "agents"],
    queryFn: async () => (await api.agents({})).items,
    // This takes the conversation off the screen when its token expires and the host gives no new one.
    refetchInterval: isCustomer && ASK_EVERY_MS,
  });
  const name = agents.data?.[0]?.name;
  useEffect(() => {
    if (name) document.title = name;
  }, [name]);

  const ended = (
    <Empty
      icon={MessageSquareOff}
      title="This chat is not available"
      text={
        isCustomer
          ? "Your sign-in could not be confirmed. Reload the page, or sign in again."
          : "The link may have been replaced or turned off. Ask whoever gave it to you for a new one."
      }
    >
      {isCustomer && <Button onClick={() => agents.refetch()}>Try again</Button>}
    </Empty>
  );
  if (hasErrorCode(agents.error, "unauthorized")) return ended;
  if (hasErrorCode(agents.error, "forbidden"))
    return <Empty icon={LogIn} title="Sign in to chat" text="Sign in on the site that offers this chat." />;
  return (
    <Loaded query={agents}>
      {([agent]) =>
        agent ? <Chat api={api} agent={agent} storageKey={`chat/${token}`} resumes={isCustomer} /> : ended
      }
    </Loaded>
  );
}

/** One visitor's time in the chat. Unmounting it closes their streams, and drops all that was loaded or typed. */
function Visit(props: Props) {
  const defaultOptions = useQueryClient().getDefaultOptions();
  // The app's query client redirects to the sign-in page on a 401. A visitor has no account, so this page uses its own.
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <QueryClientProvider client={client}>
      <ChatOrRefusal {...props} />
    </QueryClientProvider>
  );
}

const AnonymousVisit = ({ token }: { token: string }) => <Visit token={token} connect={() => anonymousApi(token)} />;

/** Shows nothing until the host has said who is signed in, and begins a new visit whenever that changes. */
function HostedVisit({ token }: { token: string }) {
  const [host] = useState(() => new HostPage(token));
  const customer = useSyncExternalStore(
    host.watch,
    () => host.customer,
    () => undefined,
  );
  if (customer === undefined) return <Loading />;
  if (customer === null) return <AnonymousVisit token={token} />;
  return <Visit key={customer.id} isCustomer token={token} connect={() => customerApi(token, customer, host)} />;
}

export const PublicChat = ({ token, asksHost }: { token: string; asksHost: boolean }) => (
  <main className="flex h-dvh flex-col">
    {asksHost ? <HostedVisit token={token} /> : <AnonymousVisit token={token} />}
  </main>
);
