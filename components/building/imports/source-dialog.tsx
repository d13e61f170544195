import { CurlDialog } from "./curl-dialog";
import { McpDialog } from "./mcp-dialog";
import { OpenApiDialog } from "./openapi-dialog";
import { StarterDialog } from "./starter-dialog";
import { TableDialog } from "./table-dialog";
import type { DialogProps } from "./use-import";

export type Source = "openapi" | "curl" | "mcp" | "table" | "sql" | "code" | "calculator" | "agent";

export default function SourceDialog({ source, onClose }: DialogProps & { source: Source }) {
  if (source === "openapi") return <OpenApiDialog onClose={onClose} />;
  if (source === "curl") return <CurlDialog onClose={onClose} />;
  if (source === "mcp") return <McpDialog onClose={onClose} />;
  if (source === "table") return <TableDialog onClose={onClose} />;
  return <StarterDialog starter={source} onClose={onClose} />;
}
