import { useEffect, useState } from "react";

/**
 * How long a control stays disabled after it appears or moves, so that a double click meant for another control misses
 * it.
 */
const SETTLE_MS = 600;

export function useIsSettled(layout: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(setSettled, SETTLE_MS, layout);
    return () => clearTimeout(timer);
  }, [layout]);
  return settled === layout;
}
