import { renamedInTest } from "../../building/catalog/renaming";
import type { ChoiceQuestion, Test } from "../../core/definitions/test";
import { messageOf } from "../../core/errors";
import type { CaseResult, Evaluation } from "../../core/evaluation";
import type { RunState } from "../../core/run/run-state";
import type { Snapshot } from "../../core/run/snapshot";
import { pickedCallOf } from "../../core/run/staging";
import { testUser } from "../../core/users";
import type { NewRun } from "../../engine/runner/runner";
import type { Stores } from "../../store/stores";
import { problemsWithRun } from "./expectations";
import { fitMocks } from "./long-mocks";
import { problemByRubric } from "./rubric";

/** A test or a tool-choice question, as it was when the evaluation started. */
export type Case = { name: string; test: Test } | { question: ChoiceQuestion };

/** How to prepare a case's run, and how to judge the run once it has ended. */
type Steps = {
  prepare(snapshot: Snapshot): Promise<Omit<NewRun, "snapshot">>;
  judge(state: RunState, snapshot: Snapshot): Promise<Pick<CaseResult, "problems" | "judgedBy" | "picked">>;
};

export const labelOf = (item: Case): Evaluation["cases"][number] =>
  "test" in item ? { name: item.name } : { name: item.question.text, expected: item.question.expected };

export const stepsOf = (stores: Stores, item: Case): Steps =>
  "test" in item ? stepsOfTest(stores, item.test) : stepsOfQuestion(stores, item.question);

/** A test uses the tools' current names, but a snapshot from before a rename has the old ones. */
function underNamesOf({ tools }: Snapshot, { catalog }: Stores, test: Test): Test {
  const byId = new Map(tools.map(({ id, name }) => [id, name]));
  return renamedInTest(test, "tool", (name) => byId.get(catalog.find("tool", name)?.id ?? "") ?? name);
}

const stepsOfTest = (stores: Stores, test: Test): Steps => ({
  async prepare(snapshot) {
    const { input, at, timeZone = "UTC", context, history, mocks, liveReads } = underNamesOf(snapshot, stores, test);
    const agentTools = snapshot.tools.filter(({ inner }) => inner).map((tool) => tool.name);
    return {
      input,
      timeZone,
      user: test.user && testUser(test.user),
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

const stepsOfQuestion = ({ catalog }: Stores, { text, expected }: ChoiceQuestion): Steps => ({
  prepare: async () => ({ input: text, timeZone: "UTC", firstDecision: true }),
  async judge({ steps, ended }) {
    if (ended?.status !== "succeeded") return { problems: [ended?.error?.message ?? "The run was stopped."] };
    const call = pickedCallOf(steps.at(-1));
    const picked = call ? (catalog.withId("tool", call.toolId)?.name ?? call.command.name) : null;
    return {
      picked,
      problems: picked === expected ? [] : [`It picked ${picked ?? "no tool"} in place of ${expected ?? "none"}.`],
    };
  },
});
