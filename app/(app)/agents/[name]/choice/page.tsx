import { ChoicePage } from "@/components/evals/choice-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(ChoicePage);
