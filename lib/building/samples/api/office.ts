import { randomUUID } from "node:crypto";
import { z } from "zod";
import { invalid, ReinsError } from "../../../core/errors";
import { type Meeting, RESOURCES, ROOMS, STAFF, store, stored } from "./records";
import { found, oneAtATime, route } from "./route";

const MAX_SLOTS = 2000;

const moment = z.iso.datetime({ offset: true });

const overlaps = (meeting: Meeting, start: number, end: number) =>
  Date.parse(meeting.start) < end && Date.parse(meeting.end) > start;

function period(from: string, to: string): [number, number] {
  if (Date.parse(to) <= Date.parse(from)) throw invalid("The end must come after the start.");
  return [Date.parse(from), Date.parse(to)];
}

const personWith = (email: string) =>
  found(
    STAFF.find((person) => person.email === email.toLowerCase()),
    `colleague with the email ${email}`,
  );

export const office = {
  searchUsers: route("Teams", "GET", "/users", "Finds staff by name.")
    .input(z.object({ name: z.string() }))
    .handler(({ input }) => ({
      users: STAFF.filter(({ name }) => name.toLowerCase().includes(input.name.trim().toLowerCase())),
    })),

  getSchedule: route("Calendar", "POST", "/users/{userId}/schedule", "Returns meetings and free time in a period.")
    .input(
      z.object({
        userId: z.coerce.number().int(),
        schedules: z.array(z.email()).default([]),
        startTime: moment,
        endTime: moment,
        availabilityViewInterval: z.int().min(5).max(1440).default(30),
      }),
    )
    .handler(async ({ input, context: { db } }) => {
      const user = found(
        STAFF.find(({ id }) => id === input.userId),
        `user with the id ${input.userId}`,
      );
      const [start, end] = period(input.startTime, input.endTime);
      const slot = input.availabilityViewInterval * 60_000;
      const slots = Math.ceil((end - start) / slot);
      if (slots > MAX_SLOTS) throw invalid("The period is too long for that interval.");
      const all = await stored(db, "meeting");
      return [...new Set([user, ...input.schedules.map(personWith)])].map(({ email }) => {
        const meetings = all.filter((meeting) => meeting.attendeeEmail === email && overlaps(meeting, start, end));
        const isBusy = (i: number) =>
          meetings.some((meeting) => overlaps(meeting, start + i * slot, start + (i + 1) * slot));
        return {
          email,
          availabilityView: Array.from({ length: slots }, (_, i) => Number(isBusy(i))).join(""),
          meetings,
        };
      });
    }),

  listRooms: route("Calendar", "GET", "/rooms", "Lists the meeting rooms that have the given equipment.")
    .input(z.object({ resources: z.preprocess((given) => [given].flat(), z.array(z.enum(RESOURCES))).optional() }))
    .handler(({ input: { resources = [] } }) =>
      ROOMS.filter((room) => resources.every((resource) => room.resources.includes(resource))),
    ),

  createEvent: route("Calendar", "POST", "/events", "Books a meeting. Answers 409 if the person or the room is taken.")
    .input(
      z.object({
        subject: z.string(),
        body: z.string(),
        start: moment,
        end: moment,
        attendeeEmail: z.email(),
        meetingRoomId: z.string().optional(),
      }),
    )
    .handler(({ input, context: { db } }) =>
      oneAtATime(async () => {
        const [start, end] = period(input.start, input.end);
        const person = personWith(input.attendeeEmail);
        const room = input.meetingRoomId
          ? found(
              ROOMS.find(({ id }) => id === input.meetingRoomId),
              `room with the id ${input.meetingRoomId}`,
            )
          : undefined;
        for (const other of (await stored(db, "meeting")).filter((meeting) => overlaps(meeting, start, end))) {
          const taken =
            other.attendeeEmail === person.email ? person : room?.id === other.meetingRoomId ? room : undefined;
          if (taken)
            throw new ReinsError("conflict", `${taken.name} is already booked from ${other.start} to ${other.end}.`);
        }
        return store(db, "meeting", { id: randomUUID(), ...input, attendeeEmail: person.email });
      }),
    ),
};
