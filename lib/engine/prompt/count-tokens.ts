import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

/** As OpenAI's current models count. Text such as `<|endoftext|>` is counted as the plain text that it is. */
export const countAll = (texts: string[]): number[] =>
  texts.map((text) => countTokens(text, { disallowedSpecial: new Set() }));
