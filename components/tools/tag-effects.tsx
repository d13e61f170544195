import type { UseQueryResult } from "@tanstack/react-query";
import type { Outputs } from "@/lib/api/client";
import { listed } from "@/lib/core/phrases";
import { Notice } from "../ui/states";

type Report = Outputs["tags"]["previewTagging"];

export type Effect = Report["effects"][number];

/** Enough that a tool which matters is not hidden behind "and 3 more". */
const MOST_NAMED = 20;

export const effectsInWords = (effects: Effect[]): string[] =>
  effects.flatMap((effect) =>
    (["gains", "loses"] as const)
      .filter((verb) => effect[verb].length > 0)
      .map((verb) => `${effect.agent} ${verb} ${listed(effect[verb], MOST_NAMED)}.`),
  );

/** What the server says that a change of tags will do. */
export function TagEffects({ preview: { data, error } }: { preview: UseQueryResult<Report> }) {
  if (error) return <Notice>{error.message}</Notice>;
  if (!data) return <Notice tone="info">Checking which agents this affects…</Notice>;
  if (data.effects.length === 0) return <Notice tone="info">No agent gains or loses a tool.</Notice>;
  return <Notice tone="waiting">{effectsInWords(data.effects).join("\n")}</Notice>;
}
