import { headers } from "next/headers";
import type { ReactNode } from "react";
import { SignedIn } from "@/components/shell/signed-in";
import { TopBar } from "@/components/shell/top-bar";
import { PERSON_HEADER } from "@/lib/core/roles";

export default async function AppLayout({ children }: { children: ReactNode }) {
  return (
    <SignedIn person={(await headers()).get(PERSON_HEADER) ?? ""}>
      <TopBar />
      <main className="flex min-h-0 flex-1 flex-col">{children}</main>
    </SignedIn>
  );
}
