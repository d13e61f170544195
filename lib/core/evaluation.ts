export const EVALUATION_KINDS = ["tests", "choice"] as const;

/** One run of one case on one variant. */
export type CaseResult = {
  case: number;
  variant: number;
  run?: string;
  /** Why the case failed. Empty if it passed. */
  problems: string[];
  /** The model that judged its rubric. */
  judgedBy?: string;
  /** For a question: the tool picked, or null for none. Left out if the run failed before it decided. */
  picked?: string | null;
  ms: number;
  /** Includes the cost of the agents that the run called. */
  cost?: number;
};

/** A suite of tests, or a set of questions, run on one or more variants of an agent. */
export type Evaluation = {
  id: string;
  agent: string;
  kind: (typeof EVALUATION_KINDS)[number];
  status: "running" | "finished" | "stopped";
  createdAt: string;
  /** The snapshot of the agent's draft when the evaluation began. */
  draft?: string;
  variants: { label: string; snapshot: string }[];
  cases: { name: string; expected?: string | null }[];
  total: number;
  outcomes: CaseResult[];
};

export const hasPassed = ({ problems }: CaseResult): boolean => problems.length === 0;

/** The case results of each case on each variant, as `table[case][variant]`. */
export function tableOf({ cases, variants, outcomes }: Evaluation): CaseResult[][][] {
  const table = cases.map(() => variants.map((): CaseResult[] => []));
  for (const result of outcomes) table[result.case]?.[result.variant]?.push(result);
  return table;
}

/** A run that failed before it decided is neither right nor wrong. */
export function scoreOf({ outcomes }: Evaluation): { decided: number; wrong: number; undecided: number } {
  const decided = outcomes.filter(({ picked }) => picked !== undefined);
  return {
    decided: decided.length,
    wrong: decided.filter((result) => !hasPassed(result)).length,
    undecided: outcomes.length - decided.length,
  };
}
