export const pathTo = {
  agent: (name: string) => `/agents/${encodeURIComponent(name)}`,
  tool: (name: string) => `/tools/${encodeURIComponent(name)}`,
  run: (id: string, step?: number) => `/runs/${encodeURIComponent(id)}${step === undefined ? "" : `?step=${step}`}`,
  runs: (filter: Record<string, string>) => `/runs?${new URLSearchParams(filter)}`,
};
