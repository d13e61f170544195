import { renamedIn } from "../../building/catalog/tests";
import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import { messageOf } from "../../core/errors";
import type { CaseResult, Evaluation } from "../../core/evaluation";
import type { RunState } from "../../core/run/run-state";
import type { Snapshot } from "../../core/run/snapshot";
import { pickOf } from "../../core/run/staging";
import type { NewRun } from "../../engine/runner/runner";
import type { Stores } from "../../store/stores";
import { problemsWithRun } from "./expectations";
import { fitMocks } from "./long-mocks";
import { problemByRubric } from "./rubric";

/** One thing to try: how to stage its run, and how to judge what came of it. */
export type Case = Evaluation["cases"][number] & {
  stage(snapshot: Snapshot): Promise<Omit<NewRun, "snapshot">>;
  judge(state: RunState, snapshot: Snapshot): Promise<Pick<CaseResult, "problems" | "judgedBy" | "picked">>;
};

/** Tests follow a tool to its new name, while a version from before the rename still has the old one. */
function underNamesOf({ tools }: Snapshot, { catalog }: Stores, test: Test): Test {
  const byId = new Map(tools.map(({ id, name }) => [id, name]));
  return renamedIn(test, "tool", (name) => byId.get(catalog.find("tool", name)?.id ?? "") ?? name);
}

export const caseOfTest = (stores: Stores, name: string, test: Test): Case => ({
  name,
  async stage(snapshot) {
    const { input, at, timeZone = "UTC", context, history, mocks, liveReads } = underNamesOf(snapshot, stores, test);
    const agentTools = snapshot.tools.filter(({ inner }) => inner).map((tool) => tool.name);
    return {
      input,
      timeZone,
      context,
      history,
      toldAt: at ? Date.parse(at) : undefined,
      test: { mocks: await fitMocks(stores, snapshot, mocks), liveReads, agentTools },
    };
  },
  async judge(state, snapshot) {
    const problems = problemsWithRun(underNamesOf(snapshot, stores, test).expect, state);
    const { rubric } = test.expect;
    if (!rubric || state.ended?.status !== "succeeded") return { problems };
    const problem = await problemByRubric(stores.catalog.get("model", rubric.model).spec, rubric.text, state).catch(
      messageOf,
    );
    return {
      judgedBy: rubric.model,
      problems: problem ? [...problems, `Judged by the model ${rubric.model}: ${problem}`] : problems,
    };
  },
});

export const caseOfQuestion = ({ catalog }: Stores, { text, expected }: ChoiceQuestion): Case => ({
  name: text,
  expected,
  stage: async () => ({ input: text, timeZone: "UTC", firstDecision: true }),
  async judge({ steps, ended }) {
    if (ended?.status !== "succeeded") return { problems: [ended?.error?.message ?? "The run was stopped."] };
    const call = pickOf(steps.at(-1));
    const picked = call ? (catalog.withId("tool", call.toolId)?.name ?? call.command.name) : null;
    return {
      picked,
      problems: picked === expected ? [] : [`It picked ${picked ?? "no tool"} in place of ${expected ?? "none"}.`],
    };
  },
});
