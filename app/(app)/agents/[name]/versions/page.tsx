import { namedPage } from "@/components/shell/named-page";
import { VersionsPage } from "@/components/versions/versions-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(VersionsPage);
