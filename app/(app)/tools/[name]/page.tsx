import { ToolPage } from "@/components/building/tools/editor/tool-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(ToolPage);
