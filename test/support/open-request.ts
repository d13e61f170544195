/**
 * Sends a request that stays open. `ending` resolves to what was received once the response is whole, or to "cut off".
 */
export function openRequest(url, headers, body = undefined) {
  const response = fetch(url, {
    method: body ? "POST" : "GET",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers },
    body: JSON.stringify(body),
  });
  return { response, ending: response.then((answer) => answer.text()).catch(() => "cut off") };
}

export const bearer = (key) => ({ authorization: `Bearer ${key}` });
