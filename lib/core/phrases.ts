export const count = (n: number, noun: string): string => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

export const listed = (names: readonly string[], most = 5): string =>
  new Intl.ListFormat("en-GB").format(
    names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names,
  );
