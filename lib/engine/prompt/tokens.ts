/** A fast estimate that tends to be too high, for prose and JSON in any script. Only previews use exact counts. */
export const estimateTokens = (text: string): number => Math.ceil(Buffer.byteLength(text) / 3);
