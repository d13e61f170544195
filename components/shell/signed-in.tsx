"use client";

import { type ReactNode, useEffect } from "react";
import { ownsStorage, setStorageOwner } from "../data/storage-owner";

/** The frame of all signed-in pages. It reloads when another tab signs out, or signs in as someone else. */
export function SignedIn({ person, children }: { person: string; children: ReactNode }) {
  useEffect(() => {
    setStorageOwner(person);
    const reloadIfStale = () => ownsStorage() || location.reload();
    // `pageshow` covers a page that the Back button restores from the cache, which missed the storage event.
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
