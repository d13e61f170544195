import {
  Blocks,
  Bot,
  Braces,
  Calculator,
  ChevronDown,
  Database,
  FileJson,
  type LucideIcon,
  Plus,
  Sheet,
  Terminal,
} from "lucide-react";
import dynamic from "next/dynamic";
import { useState } from "react";
import { pathTo } from "../../../data/paths";
import { Button } from "../../../ui/button";
import { Menu } from "../../../ui/menu";
import { useRouter } from "../../../ui/navigation";
import type { Source } from "../../imports/source-dialog";
import { NewToolDialog } from "./new-tool-dialog";

const SourceDialog = dynamic(() => import("../../imports/source-dialog"), { ssr: false });

const SOURCES: [Source, string, LucideIcon][] = [
  ["openapi", "OpenAPI document", FileJson],
  ["curl", "cURL command", Terminal],
  ["mcp", "MCP server", Blocks],
  ["table", "Spreadsheet", Sheet],
  ["sql", "SQL query", Database],
  ["code", "Code", Braces],
  ["calculator", "Calculator", Calculator],
  ["agent", "Another agent", Bot],
];

/** The ways to add tools, as the tool list offers them. */
export function AddTools() {
  const router = useRouter();
  const [adding, setAdding] = useState(false);
  const [source, setSource] = useState<Source>();
  return (
    <>
      <Menu
        label="Sources of tools"
        trigger={
          <Button>
            Add from <ChevronDown />
          </Button>
        }
        items={SOURCES.map(([one, label, icon]) => ({ label, icon, onSelect: () => setSource(one) }))}
      />
      {source && <SourceDialog source={source} onClose={() => setSource(undefined)} />}
      <Button look="primary" icon={Plus} onClick={() => setAdding(true)}>
        New tool
      </Button>
      {adding && (
        <NewToolDialog onCreated={({ name }) => router.push(pathTo.tool(name))} onClose={() => setAdding(false)} />
      )}
    </>
  );
}
