import type { Result } from "../core/events";

/** For formats that cannot mark a result as an error. */
export const resultText = ({ isError, content }: Result): string => (isError ? `Error: ${content}` : content);
