"use client";

import { Link } from "@/components/ui/navigation";
import { Empty } from "@/components/ui/states";

export default function NotFound() {
  return (
    <main className="flex h-dvh">
      <Empty title="There is no such page">
        <Link href="/" className="link">
          Go to your agents
        </Link>
      </Empty>
    </main>
  );
}
