import { headers } from "next/headers";
import type { ReactNode } from "react";
import { NoProject } from "@/components/projects/no-project";
import { InProject } from "@/components/shell/in-project";
import { SignedIn } from "@/components/shell/signed-in";
import { TopBar } from "@/components/shell/top-bar";
import { FIRST_PROJECT } from "@/lib/core/projects";
import { PERSON_HEADER } from "@/lib/core/roles";

export default async function AppLayout({ children }: { children: ReactNode }) {
  const request = await headers();
  const id = request.get("x-project-id");
  const name = decodeURIComponent(request.get("x-project-name") ?? "");
  return (
    <SignedIn person={request.get(PERSON_HEADER) ?? ""}>
      {id ? (
        <InProject project={id === FIRST_PROJECT ? undefined : { id, name }}>
          <TopBar />
          <main className="flex min-h-0 flex-1 flex-col">{children}</main>
        </InProject>
      ) : (
        <NoProject />
      )}
    </SignedIn>
  );
}
