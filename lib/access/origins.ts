/** Whether `origin` is Reins itself: its public address, or the host that this request was sent to. */
export const isOwnOrigin = (
  origin: string | null | undefined,
  host: string | null | undefined,
  publicUrl: string,
): boolean =>
  origin === new URL(publicUrl).origin ||
  (Boolean(host) && (origin === `http://${host}` || origin === `https://${host}`));
