// The work of every benchmark: an agent weighs parcels, one call for each, and answers with their total.

const CITIES = ["Leeds", "São Paulo", "الرياض", "上海", "Zürich"];

const gramsOf = (code) => ((code * 2_654_435_761) % 9973) + 1;

/** Between half a kilobyte and one and a half. */
export const parcelOf = (code) => ({
  code,
  grams: gramsOf(code),
  scans: Array.from({ length: 6 + (code % 11) }, (_, i) => ({
    at: new Date(1.8e12 + code * 1000 + i * 3.6e6).toISOString(),
    city: CITIES[(code + i) % CITIES.length],
    note: `Scanned at gate "${gramsOf(code + i)}"`,
  })),
});

export const answerOf = (grams) => `Together they weigh ${grams} grams.`;

/** The message that asks for `calls` parcels, and the right answer. The model takes `waitMs` over each reply. */
export const taskOf = (first, calls, waitMs = 0) => ({
  input: `Weigh ${calls} parcels from ${first} on, taking ${waitMs} ms.`,
  answer: answerOf(Array.from({ length: calls }, (_, i) => gramsOf(first + i)).reduce((a, b) => a + b, 0)),
});
