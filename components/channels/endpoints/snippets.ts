import { API_URL } from "../../data/api";
import { curlOf, KEY_VARIABLE } from "./curl";

export type Target = { origin: string; agent: string; message: string };

/** A JSON string is also a string in JavaScript and in Python. */
const literal = (text: string) => JSON.stringify(text);

export function restSnippets({ origin, agent, message }: Target): Record<string, string> {
  const url = `${origin}${API_URL}/runs`;
  return {
    curl: curlOf({ method: "POST", url, body: { agent, version: "published", input: message, wait: true } }),
    JavaScript: `const response = await fetch(${literal(url)}, {
  method: "POST",
  headers: { Authorization: \`Bearer \${process.env.${KEY_VARIABLE}}\`, "Content-Type": "application/json" },
  body: JSON.stringify({
    agent: ${literal(agent)},
    version: "published",
    input: ${literal(message)},
    wait: true,
  }),
});
const run = await response.json();
console.log(run.output ?? run.error?.message ?? \`Run \${run.id} is \${run.status}.\`);`,
    Python: `import os
import requests

run = requests.post(
    ${literal(url)},
    headers={"Authorization": "Bearer " + os.environ["${KEY_VARIABLE}"]},
    json={
        "agent": ${literal(agent)},
        "version": "published",
        "input": ${literal(message)},
        "wait": True,
    },
).json()
print(run.get("output") or run.get("error") or f"Run {run['id']} is {run['status']}.")`,
  };
}

/** Without a key, OpenAI's client would send the one in OPENAI_API_KEY, so it is always given one. */
export function openAiSnippets({ origin, agent, message }: Target): Record<string, string> {
  const url = `${origin}/v1`;
  const body = { model: agent, messages: [{ role: "user", content: message }] };
  return {
    JavaScript: `import OpenAI from "openai";

const client = new OpenAI({
  baseURL: ${literal(url)},
  apiKey: process.env.${KEY_VARIABLE} ?? "",
});
const content = ${literal(message)};
const completion = await client.chat.completions.create({
  model: ${literal(agent)},
  messages: [{ role: "user", content }],
});
console.log(completion.choices[0].message.content);`,
    Python: `import os
from openai import OpenAI

client = OpenAI(
    base_url=${literal(url)},
    api_key=os.environ["${KEY_VARIABLE}"],
)
content = ${literal(message)}
completion = client.chat.completions.create(
    model=${literal(agent)},
    messages=[{"role": "user", "content": content}],
)
print(completion.choices[0].message.content)`,
    curl: curlOf({ method: "POST", url: `${url}/chat/completions`, body }),
  };
}

export function mcpSnippets({ origin }: Target): Record<string, string> {
  const reins = { type: "http", url: `${origin}/mcp`, headers: { Authorization: "Bearer YOUR_KEY" } };
  return { "mcp.json": JSON.stringify({ mcpServers: { reins } }, null, 2) };
}
