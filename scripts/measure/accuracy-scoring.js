import { createHash } from "node:crypto";
import { casesOf } from "./bfcl.js";

export const SETS = ["simple_python", "multiple", "irrelevance"];

const hashOf = ({ id }) => createHash("sha256").update(id).digest("hex");

/** Every third question is for tuning prompts, and the others for reporting. The order is random, but always the same. */
export const sampleOf = (folder, split, size) =>
  SETS.flatMap((set) => casesOf(folder, set))
    .filter(({ id }) => (Number(id.match(/\d+$/)) % 3 === 0) === (split === "tune"))
    .sort((a, b) => (hashOf(a) < hashOf(b) ? -1 : 1))
    .slice(0, size);

/** Normalises text as the leaderboard does: it ignores letter case, spaces and some punctuation. */
const plainText = (text) =>
  text
    .replace(/[ ,./\-_*^]/g, "")
    .replaceAll("'", '"')
    .toLowerCase();

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** In an answer, each field of an object lists the values that are right, where "" means that it may be left out. */
function fits(given, right) {
  if (typeof right === "string") return typeof given === "string" && plainText(given) === plainText(right);
  if (Array.isArray(right))
    return Array.isArray(given) && given.length === right.length && right.every((item, i) => fits(given[i], item));
  if (!isObject(right)) return given === right;
  return (
    isObject(given) &&
    Object.keys({ ...given, ...right }).every((key) => {
      const choices = key in right ? [right[key]].flat() : [];
      return key in given ? choices.some((choice) => fits(given[key], choice)) : choices.includes("");
    })
  );
}

/** The kind of mistake in these calls, or undefined if they are right. */
export function mistakeOf({ expected }, calls) {
  if (!expected) return calls.length > 0 ? "a call where none fits" : undefined;
  if (calls.length === 0) return "no call";
  if (calls.length > 1) return "several calls";
  if (calls[0].name !== expected.name) return "wrong tool";
  return fits(calls[0].body, expected.inputs) ? undefined : "wrong inputs";
}

/** Wilson's 95% interval for a share. */
export function intervalOf(hits, total) {
  const z = 1.96;
  const middle = (hits + z ** 2 / 2) / (total + z ** 2);
  const half = (z * Math.sqrt((hits * (total - hits)) / total + z ** 2 / 4)) / (total + z ** 2);
  return [Math.max(0, middle - half), Math.min(1, middle + half)];
}
