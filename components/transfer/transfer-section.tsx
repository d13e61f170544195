export const TransferSection = () => null;
