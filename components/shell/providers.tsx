"use client";

import { MutationCache, matchQuery, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { type ReactNode, useState } from "react";
import { Toaster } from "sonner";
import { hasErrorCode, queries } from "../data/api";

const ME = queries.account.get.key();

function signInAgain(error: Error) {
  if (hasErrorCode(error, "unauthorized")) {
    location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
  }
}

function createQueryClient() {
  /** A refusal may mean that the user's role has changed, or that the project is gone. */
  function checkRole(error: Error) {
    if (hasErrorCode(error, "forbidden") || hasErrorCode(error, "not_found"))
      void client.invalidateQueries({ queryKey: ME }, { cancelRefetch: false });
  }
  const client = new QueryClient({
    queryCache: new QueryCache({
      onError(error, query) {
        signInAgain(error);
        if (!matchQuery({ queryKey: ME }, query)) checkRole(error);
      },
    }),
    mutationCache: new MutationCache({ onError: checkRole }),
    // The server is often on localhost, so it may be reachable while the browser is offline.
    defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
  });
  return client;
}

export function Providers({ nonce, children }: { nonce?: string; children: ReactNode }) {
  const [client] = useState(createQueryClient);
  return (
    <ThemeProvider attribute="class" nonce={nonce} disableTransitionOnChange>
      <QueryClientProvider client={client}>{children}</QueryClientProvider>
      <Toaster
        position="bottom-center"
        toastOptions={{
          unstyled: true,
          className: "floating flex w-full items-center gap-2 px-3 py-2.5 font-sans text-sm",
        }}
      />
    </ThemeProvider>
  );
}
