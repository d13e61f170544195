import { z } from "zod";
import { questionsOf, savingQuestions } from "../../../building/catalog/tests";
import { uploadSchema } from "../../../building/imports/table/options";
import { name } from "../../../core/definitions/fields";
import { MAX_QUESTIONS, questionSchema } from "../../../core/definitions/test";
import { ReinsError } from "../../../core/errors";
import { draftQuestions } from "../../../quality/evaluations/draft-questions";
import { readQuestions } from "../../../quality/evaluations/read-questions";
import { toolsOf } from "../../../store/definitions/references";
import { operation, UNAUDITED } from "../../operation";
import { stampOnSave } from "../building/definitions";

const ofAgent = z.object({ agent: name });

const items = z.array(questionSchema).max(MAX_QUESTIONS);

/** The questions by which an agent's choice of tool is checked. */
export const questions = {
  get: operation("builder", "GET /agents/{agent}/questions", "Read an agent's questions")
    .input(ofAgent)
    .output(z.object({ items, revision: z.int() }))
    .handler(({ input, context: { db, catalog } }) => questionsOf(db, catalog.get("agent", input.agent).id)),

  save: operation("builder", "PUT /agents/{agent}/questions", "Replace an agent's questions")
    .input(ofAgent.extend({ items, revision: stampOnSave.revision }))
    .output(z.object({ revision: z.int() }))
    .handler(async ({ input: { agent, items, revision }, context: { db, catalog } }) => {
      const agentId = catalog.get("agent", agent).id;
      if (revision !== undefined && revision !== (await questionsOf(db, agentId)).revision) {
        throw new ReinsError("edited_elsewhere", "The questions were changed elsewhere since you opened them.");
      }
      return savingQuestions(db, agentId, items);
    }),

  read: operation(
    "builder",
    "POST /agents/{agent}/question-files",
    "Read questions from a CSV, XLSX or JSON Lines file, without storing them",
  )
    .meta(UNAUDITED)
    .input(ofAgent.extend(uploadSchema.pick({ file: true, content: true }).shape))
    .output(z.object({ items }))
    .handler(async ({ input, context: { catalog } }) => {
      const tools = toolsOf(catalog, catalog.get("agent", input.agent).spec).map((tool) => tool.name);
      return { items: await readQuestions(input, tools) };
    }),

  draft: operation(
    "builder",
    "POST /agents/{agent}/question-drafts",
    "Have a model write questions, without storing them",
  )
    .meta(UNAUDITED)
    .input(ofAgent.extend({ model: name }))
    .output(z.object({ items }))
    .handler(async ({ input, context: { catalog } }) => {
      const agent = catalog.get("agent", input.agent).spec;
      return {
        items: await draftQuestions(
          { ...catalog.get("model", input.model).spec, name: input.model },
          agent.role,
          toolsOf(catalog, agent),
        ),
      };
    }),
};
