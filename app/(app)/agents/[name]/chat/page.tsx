import { LinkPage } from "@/components/channels/chat/link-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(LinkPage);
