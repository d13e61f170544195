/** Holds an answer back until the test opens it: return `gate.opened` from a server, then call `gate.open(value)`. */
export function createGate() {
  const gate = {};
  gate.opened = new Promise((open) => Object.assign(gate, { open }));
  return gate;
}
