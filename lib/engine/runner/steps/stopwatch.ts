/** Returns a function that gives the milliseconds since now, to a tenth. */
export function stopwatch(): () => number {
  const began = performance.now();
  return () => Math.round((performance.now() - began) * 10) / 10;
}
