import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { loadSet } from "./bfcl.js";

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

const descriptionsIn = (node) =>
  typeof node === "object" && node
    ? [
        ...(typeof node.description === "string" ? [node.description] : []),
        ...Object.values(node).flatMap(descriptionsIn),
      ]
    : [];

/** Compares each tool's entry in a prompt with its function definition as compact JSON. */
export const measure = (folder, withServer) =>
  withServer(async (reins) => {
    const { tools } = await loadSet(reins, folder, "multiple");
    await reins.api("PUT", "/models/any", {
      provider: "openai-compatible",
      baseUrl: "http://127.0.0.1:9",
      model: "any",
    });
    await reins.api("PUT", "/agents/all", { role: "", model: "any", tags: { any: ["bfcl"] } });
    const total = { typescript: 0, json: 0, bareJson: 0, descriptionsLost: 0 };
    for (const { name, definition } of (await reins.api("GET", "/agents/all/prompt")).tools) {
      const tool = tools.get(name);
      total.typescript += countTokens(definition);
      total.json += countTokens(JSON.stringify({ type: "function", function: tool }));
      total.bareJson += countTokens(JSON.stringify(tool));
      total.descriptionsLost += descriptionsIn(tool).filter(
        (text) => !oneLine(definition).includes(oneLine(text)),
      ).length;
    }
    console.log({
      tools: tools.size,
      ...total,
      ratio: total.typescript / total.json,
      bareRatio: total.typescript / total.bareJson,
    });
  });
