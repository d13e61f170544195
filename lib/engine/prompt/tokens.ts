/** A cheap guess that errs high for prose and JSON in any script. Exact counts are for previews only. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);
