"use client";

import { Button } from "@/components/ui/button";
import { Empty } from "@/components/ui/states";

export default function PageError({ error, reset }: { error: Error; reset(): void }) {
  return (
    <Empty title="This page could not be shown" text={`${error.message} Your unsaved edits are kept.`}>
      <Button onClick={reset}>Try again</Button>
    </Empty>
  );
}
