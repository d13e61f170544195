import { TestsPage } from "@/components/quality/tests/tests-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(TestsPage);
