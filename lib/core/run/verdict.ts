// How a tool's rule judges one call. A run and the editor's preview both use this.

import type { Total } from "../definitions/approval-rule";
import type { Tool } from "../definitions/tool";
import { type JsonObject, stringifyJson } from "../json/json";
import { valueAt } from "../json/json-pointer";
import { withAsciiForms } from "../text/spelling";
import { count } from "../text/words";
import { expressionInWords, fieldInWords } from "../tools/conditions";
import type { User, Verdict } from "./events";
import type { Call } from "./run-state";

/** All that a rule can see of a call. */
export type Facts = { input: JsonObject; user?: User };

/** Whether `confirmWhen` is true for a call, or why that cannot be said. */
export type Evaluated = { holds: boolean } | { problem: string };

/** What a call adds to a running total. Calls of one tool with the same `key` add up. */
export type Share = { total: Total; key: string; amount: number };

export const idOfTotal = ({ id, sum = "", per = "" }: Total): string => id ?? `${sum}/${per}`;

export const inputOf = (field: string): string => field.slice("input.".length);

export const periodMs = ({ hours }: Total): number => hours * 3_600_000;

export const periodInWords = (hours: number): string =>
  hours > 24 && hours % 24 === 0 ? count(hours / 24, "day") : count(hours, "hour");

/** Spelling is ignored, so that "a-17" and "A-17 " do not get a total each. */
function ownerOf({ per }: Total, { input, user }: Facts): string[] | undefined {
  if (!per) return [];
  if (per === "user") return user && [user.issuer, user.id];
  const value = valueAt(input, [inputOf(per)]);
  if (value === undefined || typeof value === "object") return undefined;
  return [withAsciiForms(String(value)).trim().toLowerCase()];
}

/** A negative amount adds nothing. Otherwise one call could make room for the next. */
function amountOf({ sum }: Total, { input }: Facts): number | undefined {
  const value = sum ? valueAt(input, [inputOf(sum)]) : 1;
  if (typeof value !== "number" && typeof value !== "bigint") return undefined;
  return Math.min(Math.max(Number(value), 0), Number.MAX_SAFE_INTEGER);
}

/** The call's share of each of the tool's totals, and why any total has none. */
export function sharesOf({ confirmTotals = [] }: Tool, facts: Facts): { shares: Share[]; problems: string[] } {
  const [shares, problems]: [Share[], string[]] = [[], []];
  for (const total of confirmTotals) {
    const [owner, amount] = [ownerOf(total, facts), amountOf(total, facts)];
    if (!owner) problems.push(total.per === "user" ? "the run has no user" : `${total.per} is missing`);
    else if (amount === undefined) problems.push(`${total.sum} is missing, or is not a number`);
    else shares.push({ total, key: stringifyJson([idOfTotal(total), ...owner]), amount });
  }
  return { shares, problems };
}

type Finding = { applies: boolean; reason: string };

const findingOnProblems = (problems: string[]): Finding => ({
  applies: true,
  reason: `The rule could not be checked: ${[...new Set(problems)].join("; ")}.`,
});

const findingOnExpression = (expression: string, holds: boolean): Finding => ({
  applies: holds,
  reason: `The condition is ${holds ? "met" : "not met"}: ${expressionInWords(expression)}.`,
});

function findingOnTotal({ total: { sum, per, hours, over }, amount }: Share, earlier: number): Finding {
  // Rounding removes the error of binary fractions, by which 0.1 + 0.2 is over 0.3.
  const reached = Number((earlier + amount).toPrecision(15));
  const applies = reached > over;
  const what = sum
    ? `${fieldInWords(sum)} adds up to ${reached}`
    : `there ${reached === 1 ? "is" : "are"} ${count(reached, "call")}`;
  const owner = per ? ` for this ${fieldInWords(per)}` : "";
  const limit = `${applies ? "over" : "within"} the limit of ${over}`;
  return { applies, reason: `With this call, ${what}${owner} in ${periodInWords(hours)}, ${limit}.` };
}

/** `earlier` has, for each of the shares, what other calls added within its period. */
export function verdictOf(
  { confirmWhen = "", confirmedBy }: Tool,
  evaluated: Evaluated | undefined,
  { shares, problems }: ReturnType<typeof sharesOf>,
  earlier: number[],
): Verdict {
  const allProblems = evaluated && "problem" in evaluated ? [evaluated.problem, ...problems] : problems;
  const findings = [
    ...(allProblems.length > 0 ? [findingOnProblems(allProblems)] : []),
    ...(evaluated && "holds" in evaluated ? [findingOnExpression(confirmWhen, evaluated.holds)] : []),
    ...shares.map((share, i) => findingOnTotal(share, earlier[i] ?? 0)),
  ];
  const applying = findings.filter(({ applies }) => applies);
  const reasons = (applying.length > 0 ? applying : findings).map(({ reason }) => reason);
  return {
    asks: applying.length > 0 ? "staff" : confirmedBy === "visitor" ? "visitor" : "nobody",
    reason: reasons.join(" "),
  };
}

/** A call leaves the totals only when it is certain to have had no effect. An agent can fail after a change. */
export const countsInTotals = ({ result, supplied, uncertain, asked, innerRun }: Call): boolean =>
  !supplied && Boolean(!result?.isError || uncertain || innerRun || asked?.reason === "outcome-unknown");
