import { namedPage } from "@/components/shell/named-page";
import { TriggersPage } from "@/components/triggers/triggers-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(TriggersPage);
