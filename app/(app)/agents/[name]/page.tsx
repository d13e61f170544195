import { AgentPage } from "@/components/building/agents/agent-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(AgentPage);
