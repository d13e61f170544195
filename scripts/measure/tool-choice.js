import { createScenario } from "../../test/support/scenario.ts";
import { answer, call } from "../../test/support/scripted-model.ts";
import { casesOf, loadSet } from "./bfcl.js";

/** Checks the scoring, not a model: a scripted one makes mistakes that are known beforehand. */
export async function measure(folder, withServer) {
  for (const protocol of ["command", "native"]) {
    await withServer(async (reins) => {
      const { tools, questions } = await loadSet(reins, folder, "multiple");
      const labelled = [...questions, ...casesOf(folder, "irrelevance").map(({ text }) => ({ text, tool: null }))];
      const names = [...tools.keys()];
      const items = labelled.map(({ text, tool }, i) => ({ text: `${i}. ${text}`, expected: tool }));
      // Every 7th question gets another tool, and every 11th gets none.
      const picks = items.map(({ expected }, i) =>
        i % 7 === 0 ? names[(names.indexOf(expected) + 1) % names.length] : i % 11 === 0 ? null : expected,
      );

      const { name, stop } = await createScenario(reins, {
        agent: { protocol, tags: { any: ["bfcl"] } },
        script({ json }) {
          const pick = picks[Number.parseInt(json.messages[1].content, 10)];
          return pick ? call(pick) : answer("No tool fits.");
        },
      });
      await reins.api("PUT", `/agents/${name}/questions`, { items });
      const { outcomes } = await reins.api("POST", `/agents/${name}/evaluations`, { kind: "choice", wait: true });
      stop();

      const planted = items.filter(({ expected }, i) => picks[i] !== expected).length;
      const reported = outcomes.filter(({ problems }) => problems.length > 0).length;
      const exact = outcomes.filter((result) => result.picked === picks[result.case]).length;
      console.log(
        `${protocol}: ${planted} mistakes planted, ${reported} reported; the pick is right for ${exact} of ${items.length} questions`,
      );
    });
  }
}
