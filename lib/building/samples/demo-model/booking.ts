import { isObject, type JsonObject } from "../../../core/json/json";
import { RESOURCES } from "../api/records";
import { apology, type Reply, resultOf, rowsOf, type Turn } from "./turn";

const SLOT_MINUTES = 30;
const WORKDAY = { from: 9 * 60, to: 17 * 60 };
const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
const DAY_MS = 86_400_000;

function dayAsked({ message, today }: Turn): string {
  const weekday = WEEKDAYS.findIndex((name) => message.toLowerCase().includes(name));
  const ahead = weekday >= 0 ? (weekday - new Date(today).getUTCDay() + 7) % 7 || 7 : /today/i.test(message) ? 0 : 1;
  return new Date(Date.parse(today) + ahead * DAY_MS).toISOString().slice(0, 10);
}

function minutesAsked(message: string): number {
  const [, amount, unit] = message.match(/(\d+)\s*(min|hour)/i) ?? [];
  if (amount) return Number(amount) * (unit?.toLowerCase() === "hour" ? 60 : 1);
  return /half an hour/i.test(message) ? 30 : 60;
}

function startAsked(message: string): number | undefined {
  const [, hour, minute = "0", half] = message.match(/\bat (\d{1,2})(?::(\d\d))?\s*(am|pm)?/i) ?? [];
  if (!hour) return undefined;
  return (half ? (Number(hour) % 12) + (half.toLowerCase() === "pm" ? 12 : 0) : Number(hour)) * 60 + Number(minute);
}

const timeOf = (minutes: number) => new Date(minutes * 60_000).toISOString().slice(11, 16);

/** A meeting's times on the user's clock. */
function spanOf({ start, end }: JsonObject, offset: string): string {
  const shift = -Date.parse(`1970-01-01T00:00:00${offset}`);
  const [from, to] = [start, end].map((moment) => new Date(Date.parse(String(moment)) + shift).toISOString());
  return `${from?.slice(0, 10)} from ${from?.slice(11, 16)} to ${to?.slice(11, 16)}`;
}

export function booking(turn: Turn): Reply {
  const { message, offset } = turn;
  const failure = turn.results.find(({ isError }) => isError);
  if (failure) return apology(failure);

  const name = (message.match(/\bwith (?!an? |the )(\p{L}+(?: \p{Lu}\p{L}+)?)/u) ??
    message.match(/(\p{L}+)['’]s (?:schedule|calendar|day)/iu) ??
    message.match(/\bis (\p{L}+) (?:free|busy)/iu))?.[1];
  if (!name)
    return { why: "No colleague is named.", question: 'Who is it with? Try "Book an hour with Lynne tomorrow".' };
  const people = resultOf(turn, "SearchUsers");
  if (!people) {
    return {
      why: `I need ${name}'s id and email, and must not invent them.`,
      call: { name: "SearchUsers", body: { name } },
    };
  }
  const [person, namesake] = rowsOf(people);
  if (!person) return { why: "The search found nobody.", answer: `I found nobody called ${name} on the staff.` };
  if (namesake)
    return {
      why: "The name is ambiguous.",
      question: `Do you mean ${person.name} or ${namesake.name}? Ask again with the full name.`,
    };

  const day = dayAsked(turn);
  const at = (minutes: number) => `${day}T${timeOf(minutes)}:00${offset}`;
  const schedule = resultOf(turn, "GetUserSchedule");
  if (!schedule) {
    const body = {
      userId: person.id ?? null,
      startTime: at(WORKDAY.from),
      endTime: at(WORKDAY.to),
      availabilityViewInterval: SLOT_MINUTES,
    };
    return {
      why: `${person.name} has the id ${person.id}. I need to know when they are free on ${day}.`,
      call: { name: "GetUserSchedule", body },
    };
  }
  const [{ availabilityView = "", meetings = [] } = {}] = rowsOf(schedule);
  if (!/\b(book|arrange|set up|schedule an?|meet with)\b/i.test(message)) {
    const lines = [meetings]
      .flat()
      .filter(isObject)
      .map((meeting) => `- **${meeting.subject}**, ${spanOf(meeting, offset)}`);
    const answer =
      lines.length > 0 ? `${person.name} has:\n\n${lines.join("\n")}` : `${person.name} has no meetings on ${day}.`;
    return { why: "The user only asked what is planned.", answer };
  }

  const length = minutesAsked(message);
  const freeSlot = String(availabilityView).indexOf("0".repeat(Math.ceil(length / SLOT_MINUTES)));
  const start = startAsked(message) ?? (freeSlot >= 0 ? WORKDAY.from + freeSlot * SLOT_MINUTES : undefined);
  if (start === undefined)
    return {
      why: "No free time is long enough.",
      answer: `${person.name} has no free ${length} minutes on ${day}.`,
    };
  return bookAt(turn, person, { start: at(start), end: at(start + length) });
}

function bookAt(turn: Turn, person: JsonObject, times: { start: string; end: string }): Reply {
  const squeezed = turn.message.toLowerCase().replaceAll(" ", "");
  const resources = RESOURCES.filter((resource) => squeezed.includes(resource.toLowerCase()));
  const rooms = resultOf(turn, "ListMeetingRooms");
  if (!rooms && (resources.length > 0 || squeezed.includes("room"))) {
    return {
      why: `The meeting can be on ${spanOf(times, turn.offset)}. It still needs a room.`,
      call: { name: "ListMeetingRooms", body: { resources } },
    };
  }
  const [room] = rooms ? rowsOf(rooms) : [];
  if (rooms && !room) return { why: "No room fits.", answer: rooms.text };

  const booked = resultOf(turn, "CreateCalendarEvent")?.data;
  if (isObject(booked)) {
    const place = booked.meetingRoomId
      ? `, in ${booked.meetingRoomId === room?.id ? room?.name : booked.meetingRoomId}`
      : "";
    const answer = `Booked **${booked.subject}** with ${booked.attendeeEmail} on ${spanOf(booked, turn.offset)}${place}.`;
    return { why: "The calendar confirmed the meeting. I report what it stored, not what I asked for.", answer };
  }
  const body = {
    subject: `Meeting with ${person.name}`,
    body: turn.message,
    ...times,
    attendeeEmail: person.email ?? null,
  };
  return {
    why: `I have the person${room ? `, the time and the room ${room.name}` : " and the time"}.`,
    call: { name: "CreateCalendarEvent", body: room?.id ? { ...body, meetingRoomId: room.id } : body },
  };
}
