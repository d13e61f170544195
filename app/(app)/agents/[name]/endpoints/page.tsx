import { EndpointsPage } from "@/components/endpoints/endpoints-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(EndpointsPage);
