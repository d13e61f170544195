export const pathTo = {
  agent: (name: string) => `/agents/${encodeURIComponent(name)}`,
  tool: (name: string) => `/tools/${encodeURIComponent(name)}`,
  tag: (tag: string) => `/tools?${new URLSearchParams({ tag })}`,
  run: (id: string, step?: number) => `/runs/${encodeURIComponent(id)}${step === undefined ? "" : `?step=${step}`}`,
  tests: (agent: string, test?: string) =>
    `/agents/${encodeURIComponent(agent)}/tests${test ? `?${new URLSearchParams({ test })}` : ""}`,
  choice: (agent: string) => `/agents/${encodeURIComponent(agent)}/choice`,
  versions: (agent: string, version?: number) =>
    `/agents/${encodeURIComponent(agent)}/versions${version ? `?version=${version}` : ""}`,
  chatSettings: (agent: string) => `/agents/${encodeURIComponent(agent)}/chat`,
  endpoints: (agent: string) => `/agents/${encodeURIComponent(agent)}/endpoints`,
  triggers: (agent: string) => `/agents/${encodeURIComponent(agent)}/triggers`,
  chat: (agent: string) => `/chat/${encodeURIComponent(agent)}`,
  comparison: (a: string, b: string) => `/compare?${new URLSearchParams({ a, b })}`,
  runs: (filter: Record<string, string>) => `/runs?${new URLSearchParams(filter)}`.replace(/\?$/, ""),
};
