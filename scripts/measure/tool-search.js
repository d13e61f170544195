import { loadSet } from "./bfcl.js";

/** Uses each question's unchanged text to search all the tools of its set. */
export async function measure(folder, withServer) {
  for (const set of ["multiple", "simple_python"]) {
    await withServer(async (reins) => {
      const { tools, questions } = await loadSet(reins, folder, set);
      let found = 0;
      for (const { text, tool } of questions) {
        const { items } = await reins.api("GET", `/tools?limit=10&search=${encodeURIComponent(text)}`);
        if (items.some(({ name }) => name === tool)) found++;
      }
      console.log(
        `${set}: ${tools.size} tools; the right one is in the top 10 for ${found} of ${questions.length} questions`,
      );
    });
  }
}
