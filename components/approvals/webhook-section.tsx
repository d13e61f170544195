export const WebhookSection = () => null;
