import { namedPage } from "@/components/shell/named-page";
import { ToolPage } from "@/components/tools/tool-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(ToolPage);
