/**
 * Whether a key belongs to an input method (IME), where Enter picks a character and Escape discards it. Safari ends the
 * composition before it reports the key, so there only key code 229 shows this.
 */
export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === 229;

/** For `onEscapeKeyDown` of whatever Escape closes. */
export function stayOpenWhileComposing(event: KeyboardEvent): void {
  if (isComposing(event)) event.preventDefault();
}
