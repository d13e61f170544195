export const WaitingCount = () => null;
