"use client";

import { QueryClient, QueryClientProvider, useQuery, useQueryClient } from "@tanstack/react-query";
import { MessageSquareOff } from "lucide-react";
import { nanoid } from "nanoid";
import { useEffect, useMemo, useState } from "react";
import { createClient } from "@/lib/api/client";
import { VISITOR_SECRET_LENGTH, visitorKey } from "@/lib/core/chat";
import { API_URL, hasErrorCode } from "../../data/api";
import { readStorage, writeStorage } from "../../data/storage";
import { Empty, Loaded } from "../../ui/states";
import { Chat } from "./chat";
import type { ChatApi } from "./use-chat";

function connect(token: string): ChatApi {
  const storageKey = `visitor/${token}`;
  const secret = readStorage(storageKey) ?? nanoid(VISITOR_SECRET_LENGTH);
  writeStorage(storageKey, secret);
  return createClient(API_URL, visitorKey(token, secret)).chat;
}

function Visit({ token }: { token: string }) {
  const api = useMemo(() => connect(token), [token]);
  const agents = useQuery({ queryKey: ["chat", "agents"], queryFn: async () => (await api.agents({})).items });
  const name = agents.data?.[0]?.name;
  useEffect(() => {
    if (name) document.title = name;
  }, [name]);

  const ended = (
    <Empty
      icon={MessageSquareOff}
      title="This chat is not available"
      text="The link may have been replaced or turned off. Ask whoever gave it to you for a new one."
    />
  );
  if (hasErrorCode(agents.error, "unauthorized")) return ended;
  return (
    <Loaded query={agents}>
      {([agent]) => (agent ? <Chat api={api} agent={agent} storageKey={`chat/${token}`} /> : ended)}
    </Loaded>
  );
}

export function PublicChat({ token }: { token: string }) {
  const defaultOptions = useQueryClient().getDefaultOptions();
  // The app's query client redirects to the sign-in page on a 401. A visitor has no account, so this page uses its own.
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <QueryClientProvider client={client}>
      <main className="flex h-dvh flex-col">
        <Visit token={token} />
      </main>
    </QueryClientProvider>
  );
}
