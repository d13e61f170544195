// The example API for docs/tutorial.md. It represents your own API, so nothing in it is specific to Reins.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const TOKEN = "office-tutorial-token";

const staff = [
  { id: 1, name: "Lynne Okafor", email: "lynne@example.com" },
  { id: 2, name: "Omar Haddad", email: "omar@example.com" },
];
const rooms = [
  { id: "birch", name: "Birch", resources: ["Whiteboard"] },
  { id: "cedar", name: "Cedar", resources: ["Projector", "Whiteboard"] },
];
const meetings = [];

const meetingsOf = (email, from, to) =>
  meetings.filter(
    ({ attendeeEmail, start, end }) => attendeeEmail === email && Date.parse(start) < to && Date.parse(end) > from,
  );

function schedule({ userId, startTime, endTime, availabilityViewInterval = 30 }) {
  const email = staff.find(({ id }) => id === Number(userId))?.email;
  if (!email) return [404, { message: `Nobody has the id ${userId}.` }];
  const [from, to, slot] = [Date.parse(startTime), Date.parse(endTime), availabilityViewInterval * 60_000];
  const isBusy = (i) => meetingsOf(email, from + i * slot, from + (i + 1) * slot).length > 0;
  const slots = Array.from({ length: Math.ceil((to - from) / slot) }, (_, i) => Number(isBusy(i)));
  return [200, [{ email, availabilityView: slots.join(""), meetings: meetingsOf(email, from, to) }]];
}

function book(meeting) {
  const [clash] = meetingsOf(meeting.attendeeEmail, Date.parse(meeting.start), Date.parse(meeting.end));
  if (clash) return [409, { message: `That time is taken by ${clash.subject}.` }];
  meetings.push(meeting);
  console.log(`Booked: ${meeting.subject}`);
  return [201, meeting];
}

async function answer(request) {
  const { pathname, searchParams: query } = new URL(request.url, "http://localhost");
  if (pathname === "/openapi.json") return [200, JSON.parse(readFileSync(new URL("openapi.json", import.meta.url)))];
  if (request.headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: "The token is missing or wrong." }];
  switch (`${request.method} ${pathname}`) {
    case "GET /":
      return [200, { name: "Office" }];
    case "GET /users":
      return [200, staff.filter(({ name }) => name.toLowerCase().includes(query.get("name")?.toLowerCase() ?? ""))];
    case "GET /schedule":
      return schedule(Object.fromEntries(query));
    case "GET /rooms":
      return [200, rooms.filter(({ resources }) => query.getAll("resources").every((one) => resources.includes(one)))];
    case "POST /events":
      return book(await json(request));
    default:
      return [404, { message: `There is no ${request.method} ${pathname}.` }];
  }
}

const server = createServer(async (request, response) => {
  const [status, body] = await answer(request).catch(({ message }) => [400, { message }]);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});

server.listen(process.env.OFFICE_PORT ?? 4000, "127.0.0.1", () =>
  console.log(`The office API is at http://localhost:${server.address().port}, and its token is ${TOKEN}`),
);
