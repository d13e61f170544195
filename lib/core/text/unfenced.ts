/** Text that was copied from a chat or a README often comes inside a Markdown code fence. */
export const unfenced = (text: string): string => text.trim().match(/^```[\w-]*\r?\n(.*)\n```$/s)?.[1] ?? text;
