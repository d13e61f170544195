import { EndpointsPage } from "@/components/channels/endpoints/endpoints-page";
import { namedPage } from "@/components/shell/named-page";

export { generateMetadata } from "@/components/shell/named-page";

export default namedPage(EndpointsPage);
