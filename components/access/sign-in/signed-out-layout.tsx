import type { ReactNode } from "react";
import { Logo } from "../../shell/logo";

/** The frame of a page for someone who is not signed in. */
export const SignedOutLayout = ({ title, children }: { title: string; children: ReactNode }) => (
  <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-6 p-5">
    <h1 className="flex items-center gap-2.5 text-lg font-semibold">
      <Logo size={28} /> {title}
    </h1>
    {children}
  </main>
);
