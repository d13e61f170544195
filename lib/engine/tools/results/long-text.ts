/** Up to this length a text is parsed in a few milliseconds, so it is not worth another thread. */
export const SHORT_TEXT = 300_000;

/** The timeout for converting, shortening or filtering. It allows for the longest response on a busy machine. */
export const LONG_TEXT_TIMEOUT_MS = 60_000;
