import { useState } from "react";
import { CopyButton } from "../../ui/button";
import { Code } from "../../ui/code";
import { Tabs } from "../../ui/tabs";

/** One request in several languages, by their names. */
export function SnippetTabs({ label, snippets }: { label: string; snippets: Record<string, string> }) {
  const [language, setLanguage] = useState(Object.keys(snippets)[0] ?? "");
  const tabs = Object.entries(snippets).map(([name, text]) => ({
    label: name,
    content: <Code text={text} className="rounded-none border-0" />,
  }));
  return (
    <div className="h-fit min-w-0 overflow-hidden rounded-md border">
      <Tabs
        label={label}
        tabs={tabs}
        value={language}
        onChange={setLanguage}
        aside={<CopyButton text={snippets[language] ?? ""} />}
      />
    </div>
  );
}
