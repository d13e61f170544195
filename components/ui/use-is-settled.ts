import { useEffect, useState } from "react";

/** A control that has just appeared or moved may be under a pointer that was meant for another, as in a double click. */
const SETTLE_MS = 600;

export function useIsSettled(layout: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, layout);
    return () => clearTimeout(timer);
  }, [layout]);
  return settled === layout;
}
