/**
 * Whether a key is meant for an input method, in which Enter picks a character and Escape drops one. Safari ends the
 * composition before it reports the key, which then only its code gives away.
 */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** For `onEscapeKeyDown` of whatever Escape closes. */
export function stayOpenWhileComposing(event: KeyboardEvent): void {
  if (isComposing(event)) event.preventDefault();
}
