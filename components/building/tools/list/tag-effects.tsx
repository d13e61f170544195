import type { UseQueryResult } from "@tanstack/react-query";
import type { Outputs } from "@/lib/api/client";
import { listed } from "@/lib/core/text/words";
import { Callout } from "../../../ui/states";

type Report = Outputs["tags"]["previewTagging"];

export type Effect = Report["effects"][number];

/** High, so that an important tool is not hidden behind "and 3 more". */
const MAX_NAMED = 20;

export const effectsInWords = (effects: Effect[]): string[] =>
  effects.flatMap((effect) =>
    (["gains", "loses"] as const)
      .filter((verb) => effect[verb].length > 0)
      .map((verb) => `${effect.agent} ${verb} ${listed(effect[verb], MAX_NAMED)}.`),
  );

/** What the server says that a change of tags will do. */
export function TagEffects({ preview: { data, error } }: { preview: UseQueryResult<Report> }) {
  if (error) return <Callout>{error.message}</Callout>;
  if (!data) return <Callout tone="info">Checking which agents this affects…</Callout>;
  if (data.effects.length === 0) return <Callout tone="info">No agent gains or loses a tool.</Callout>;
  return <Callout tone="waiting">{effectsInWords(data.effects).join("\n")}</Callout>;
}
