// Evaluates `confirmWhen`, in a worker thread. JSONata answers false where a field is missing or of another type, which
// would let the call through. So each field and each comparison is checked as well.

import jsonata from "jsonata";
import { RULE_LIMITS } from "../../core/definitions/approval-rule";
import { messageOf } from "../../core/errors";
import { isObject } from "../../core/json/json";
import type { Evaluated, Facts } from "../../core/run/verdict";

type Node = {
  type?: string;
  value?: unknown;
  steps?: Node[];
  stages?: unknown;
  lhs?: Node;
  rhs?: Node;
  procedure?: Node;
};

const COMPARISONS = ["=", "!=", "<", "<=", ">", ">=", "in"];

/** JSONata calls the function with this name after it has evaluated each node. */
const AFTER_EACH_NODE = Symbol.for("jsonata.__evaluate_exit") as unknown as string;

/** In these parts of a node, a name refers to an item of the node's value. */
const RELATIVE_PARTS = ["predicate", "stages", "group", "pattern", "update", "delete"];

const PROBLEM_LENGTH = 300;

/** The fields that an expression names from the top, even in a branch that evaluation would skip. */
function fieldsNamedBy(node: unknown): string[][] {
  if (typeof node !== "object" || node === null) return [];
  const { type, steps = [] } = node as Node;
  if (type !== "path")
    return Object.entries(node).flatMap(([part, child]) => (RELATIVE_PARTS.includes(part) ? [] : fieldsNamedBy(child)));

  const [first] = steps;
  const startsAtTop = first?.type === "variable" && (first.value === "" || first.value === "$");
  const names: string[] = [];
  for (const step of startsAtTop ? steps.slice(1) : steps) {
    if (step.type !== "name") break;
    names.push(String(step.value));
    if (step.stages) break;
  }
  return names.length > 0 ? [names] : fieldsNamedBy(first);
}

/** In a list, every item must have the field. */
function lacks(value: unknown, names: string[]): boolean {
  const [name, ...rest] = names;
  if (name === undefined) return value === undefined || value === null;
  if (Array.isArray(value)) return value.some((item) => lacks(item, names));
  return !isObject(value) || !Object.hasOwn(value, name) || lacks(value[name], rest);
}

/** JSONata turns a sequence of one into its item, and an empty one into nothing. */
const unwrapped = (value: unknown): unknown =>
  Array.isArray(value) && "sequence" in value && !("keepSingleton" in value) && value.length < 2 ? value[0] : value;

const KINDS: Record<string, string> = { string: "text", number: "a number", boolean: "true or false" };

function kindOf(value: unknown): string {
  if (value === undefined || value === null) return "nothing";
  return Array.isArray(value) ? "a list" : (KINDS[typeof value] ?? "an object");
}

const isInexact = (value: unknown) => typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;

function checkComparison(operator: unknown, left: unknown, right: unknown): void {
  for (const other of operator === "in" ? [right].flat() : [right]) {
    if (kindOf(left) !== kindOf(other) || kindOf(left) === "nothing")
      throw new Error(`it compares ${kindOf(left)} with ${kindOf(other)}`);
    if (isInexact(left) && isInexact(other)) throw new Error("its numbers are too large to compare exactly");
  }
}

/** Returns a function that throws as soon as a node's value could make the result wrong. */
function nodeChecker() {
  const values = new Map<Node | undefined, unknown>();
  return (node: Node, _input: unknown, _environment: unknown, value: unknown) => {
    values.set(node, unwrapped(value));
    if (node.type === "name" && lacks(value, [])) throw new Error(`${node.value} is missing`);
    if (node.procedure?.value === "lookup" && lacks(value, [])) throw new Error("$lookup found nothing");
    if ([value].flat().some((item) => typeof item === "bigint"))
      throw new Error(`${node.type === "name" ? node.value : "a number"} is too large to compare exactly`);
    if (node.type === "binary" && COMPARISONS.includes(String(node.value)))
      checkComparison(node.value, values.get(node.lhs), values.get(node.rhs));
  };
}

async function evaluate(expression: string, facts: Facts): Promise<Evaluated> {
  try {
    const compiled = jsonata(expression, { stack: 500, timeout: RULE_LIMITS.expressionMs });
    const missing = fieldsNamedBy(compiled.ast()).find((names) => lacks(facts, names));
    if (missing) return { problem: `${missing.join(".")} is missing` };
    compiled.assign(AFTER_EACH_NODE, nodeChecker());
    const holds = await compiled.evaluate(facts);
    return typeof holds === "boolean" ? { holds } : { problem: `it gives ${kindOf(holds)}, not true or false` };
  } catch (error) {
    return { problem: messageOf(error).slice(0, PROBLEM_LENGTH).toWellFormed() };
  }
}

export async function evaluateRule({ expression, calls }: { expression: string; calls: Facts[] }) {
  const results: Evaluated[] = [];
  for (const facts of calls) results.push(await evaluate(expression, facts));
  return results;
}
