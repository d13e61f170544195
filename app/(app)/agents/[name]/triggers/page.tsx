import { TriggersPage } from "@/components/channels/triggers/triggers-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(TriggersPage);
