import { ChoicePage } from "@/components/quality/choice/choice-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(ChoicePage);
