/** A page on a plain-http address has no `navigator.clipboard`, but may still copy by the older command. */
export async function copyText(text: string): Promise<void> {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const focused = document.activeElement as HTMLElement | null;
  const holder = Object.assign(document.createElement("textarea"), { value: text, className: "sr-only" });
  // A dialog takes back the focus from anything outside it.
  (focused?.closest("[role=dialog]") ?? document.body).append(holder);
  holder.focus({ preventScroll: true });
  holder.select();
  const copied = document.execCommand("copy");
  focused?.focus();
  holder.remove();
  if (!copied) throw new Error("The browser refused to copy.");
}
