import { z } from "zod";
import { userDetails } from "../users";
import { jsonObject, message, name } from "./fields";

const text = z.string().min(1);

const result = z.strictObject({ isError: z.boolean(), content: z.string() });

const turn = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("user"), text }),
  z.strictObject({
    role: z.literal("assistant"),
    calls: z
      .array(z.strictObject({ tool: name, with: jsonObject, result }))
      .optional()
      .describe("What it called before it said this."),
    text,
  }),
]);

const expectations = z.strictObject({
  calls: z
    .array(z.strictObject({ tool: name, with: jsonObject.optional().describe("Inputs that the call must include.") }))
    .optional()
    .describe("Calls that must be made. Others may come between them."),
  inOrder: z.boolean().optional(),
  notCalled: z.array(name).optional(),
  answerHas: z.array(text).optional().describe("Texts that the answer must contain, in any letter case."),
  answerLacks: z.array(text).optional(),
  outputSchema: jsonObject.optional().describe("A JSON Schema that the answer must fit."),
  maxSteps: z.int().positive().optional(),
  maxCost: z.number().nonnegative().optional().describe("In US dollars. An unknown cost fails it."),
  rubric: z.strictObject({ model: name, text }).optional().describe("Judged by that model, and reported as such."),
});

export const testSchema = z.strictObject({
  input: message,
  at: z.iso
    .datetime({ offset: true })
    .optional()
    .describe("The time to show the model, so that “tomorrow” is always the same day."),
  timeZone: z.string().optional(),
  user: userDetails
    .extend({
      copiedFrom: text
        .optional()
        .describe("In a test kept from a run: its user's issuer, so that erasing them finds it."),
    })
    .optional()
    .describe("The test user that the run acts for."),
  context: jsonObject.optional(),
  history: z.array(turn).optional().describe("The conversation before the message, oldest first."),
  mocks: z
    .array(
      z.strictObject({
        tool: name,
        when: jsonObject.optional().describe("Inputs that a call must include to get this result."),
        result,
      }),
    )
    .default([]),
  liveReads: z.boolean().default(false).describe("Whether a read with no mock is really made. A change never is."),
  expect: expectations.default({}),
});

export type Test = z.infer<typeof testSchema>;
export type Expectations = Test["expect"];

export const MAX_QUESTIONS = 5000;

export const questionSchema = z.strictObject({
  text: z.string().trim().min(1, "A question is empty").max(20_000),
  expected: name.nullable().describe("The tool that should be picked, or null if none should."),
  draftedBy: z.string().optional().describe("The model that wrote and labelled it, if a person did not."),
});

export type ChoiceQuestion = z.infer<typeof questionSchema>;
