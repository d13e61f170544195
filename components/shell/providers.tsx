"use client";

import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { ThemeProvider } from "next-themes";
import { type ReactNode, useState } from "react";
import { Toaster } from "sonner";
import { hasErrorCode } from "../data/api";

function signInAgain(error: Error) {
  if (hasErrorCode(error, "unauthorized")) {
    location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
  }
}

const createQueryClient = () =>
  new QueryClient({
    queryCache: new QueryCache({ onError: signInAgain }),
    // The server is often on localhost, so it may be reachable while the browser is offline.
    defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
  });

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
