import type { Model } from "../../core/definitions/model";
import { isClaude } from "../../core/definitions/model-features";

/** How a model's thinking is set in the Messages format. Each generation of Claude refuses the ways of another. */
export type Thinking = {
  /** It takes a budget of tokens in place of an effort. */
  budgeted?: boolean;
  /** It thinks without being asked, but shows none of it unless asked. */
  byDefault?: boolean;
  /** What turns it off. Left out where nothing does. */
  off?: "disabled" | "between_tools";
  /** It refuses a thinking block unless all that came before the block is unchanged. */
  bound?: boolean;
};

export const USUAL_THINKING: Thinking = { off: "disabled" };

/** As in `claude-opus-4-5-20251101`, `claude-3-7-sonnet` and `anthropic/claude-sonnet-4.5`. */
const CLAUDE_ID = /claude-(?:([a-z]+)-)?(\d+)(?:[-.](\d)(?!\d))?/i;

export function thinkingOf(model: Model): Thinking {
  const [, family = "", major, minor = "0"] = CLAUDE_ID.exec(model.model) ?? [];
  // A deployment may have any name, and leaving out a block is safe with every generation.
  if (!major) return { ...USUAL_THINKING, bound: isClaude(model) };
  const generation = Number(`${major}.${minor}`);
  if (generation < 5) return { ...USUAL_THINKING, budgeted: generation < 4.6 };
  const thinking = { byDefault: true, bound: generation > 5 };
  if (family === "sonnet" && generation === 5.5) return { ...thinking, off: "between_tools" };
  return generation === 5 && ["opus", "sonnet"].includes(family) ? { ...thinking, off: "disabled" } : thinking;
}
