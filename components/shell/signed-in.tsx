"use client";

import { type ReactNode, useEffect } from "react";
import { handStorageTo, ownsStorage } from "../data/person";

/** The frame of a person's pages. It starts afresh when another tab signs them out, or someone else in. */
export function SignedIn({ person, children }: { person: string; children: ReactNode }) {
  useEffect(() => {
    handStorageTo(person);
    const reloadIfStale = () => ownsStorage() || location.reload();
    // The Back button can bring a page back that was away when it happened.
    const events = ["storage", "pageshow"];
    for (const event of events) addEventListener(event, reloadIfStale);
    return () => {
      for (const event of events) removeEventListener(event, reloadIfStale);
    };
  }, [person]);
  return (
    <div data-person={person} className="flex h-dvh flex-col">
      {children}
    </div>
  );
}
