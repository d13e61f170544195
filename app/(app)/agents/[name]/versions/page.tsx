import { VersionsPage } from "@/components/building/versions/versions-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(VersionsPage);
