import { useState } from "react";
import { CopyButton } from "../../ui/button";
import { Tabs } from "../../ui/tabs";
import { Code } from "../../ui/text/code";

/** One request in several languages. The keys of `snippets` are the tab labels. */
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
