export const chatLinks = {};
