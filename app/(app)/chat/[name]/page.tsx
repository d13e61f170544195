import { AgentChat } from "@/components/channels/chat/agent-chat";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(AgentChat);
