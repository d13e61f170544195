import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** Counts tokens as OpenAI's current models do. Special tokens such as `<|endoftext|>` count as ordinary text. */
export const countAll = (texts: string[]): number[] =>
  texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }));
