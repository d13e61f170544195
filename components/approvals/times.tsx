import { Timer } from "lucide-react";
import { useEffect, useState } from "react";
import { formatTime } from "../ui/format";

const TICK_MS = 5000;

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return now;
}

/** Shows the text `close` for a time within a minute of now. */
export function RelativeTime({ at, close = "just now" }: { at: string | number; close?: string }) {
  const ms = new Date(at).getTime() - useNow();
  const [unit, length] = UNITS.find(([, length]) => Math.abs(ms) >= length) ?? [];
  return (
    <time title={formatTime(at)} className="whitespace-nowrap">
      {unit && length ? new Intl.RelativeTimeFormat("en").format(Math.trunc(ms / length), unit) : close}
    </time>
  );
}

/** Shows when the first of the approval requests expires, if any has an expiry. */
export function Expiry({ pending = [] }: { pending?: { expiresAt?: string }[] }) {
  const [at] = pending.flatMap(({ expiresAt }) => expiresAt ?? []).sort();
  if (!at) return null;
  return (
    <span className="flex shrink-0 items-center gap-1 text-waiting">
      <Timer /> Expires <RelativeTime at={at} close="within a minute" />
    </span>
  );
}
