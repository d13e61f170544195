import type { Agent } from "../../core/definitions/agent";
import type { Tool } from "../../core/definitions/tool";
import type { JsonObject } from "../../core/json/json";
import { RESOURCES } from "./api/records";

export const SAMPLES_PREFIX = "/samples";
export const API_PATH = `${SAMPLES_PREFIX}/api`;
export const MODEL_PATH = `${SAMPLES_PREFIX}/model/v1`;

export const DEMO_MODEL = "Demo (scripted, no AI)";
export const SAMPLE_CONNECTION = "Sample API";

const http = (method: "GET" | "POST", path: string) =>
  ({ kind: "http", connection: SAMPLE_CONNECTION, method, path }) as const;

const inputs = (required: JsonObject, optional: JsonObject = {}): JsonObject => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

const text = (description: string, more: JsonObject = {}) => ({ type: "string", description, ...more });
const moment = (description: string) => text(description, { format: "date-time" });
const orderNumber = text("The order number, such as SP-1024");

export const SAMPLE_TOOLS: Record<string, Tool> = {
  SearchUsers: {
    description: "Finds staff by name. Call when the user names a colleague, to get their id and email.",
    tags: ["Teams"],
    inputSchema: inputs({ name: text("All or part of the person's name") }),
    action: http("GET", "/users"),
    trim: 'users.{ "id": id, "name": name, "email": email }[]',
    emptyMessage: "Nobody on the staff has that name.",
  },
  GetUserSchedule: {
    description:
      "Returns a person's meetings and free time in a period. Call before booking, or when asked what someone has planned.",
    tags: ["Calendar"],
    inputSchema: inputs(
      {
        userId: { type: "integer", description: "The id from SearchUsers" },
        startTime: moment("Start of the period"),
        endTime: moment("End of the period"),
      },
      {
        schedules: {
          type: "array",
          items: { type: "string", format: "email" },
          description: "Emails of other people to check too",
        },
        availabilityViewInterval: {
          type: "integer",
          minimum: 5,
          maximum: 1440,
          default: 30,
          description: "Minutes per digit of availabilityView, where 0 is free and 1 is busy",
        },
      },
    ),
    action: http("POST", "/users/{userId}/schedule"),
    effect: "read",
  },
  ListMeetingRooms: {
    description: "Lists meeting rooms with their equipment. Call when a meeting needs a room. Does not reserve one.",
    tags: ["Calendar"],
    inputSchema: inputs(
      {},
      {
        resources: {
          type: "array",
          items: { type: "string", enum: [...RESOURCES] },
          description: "Equipment that the room must have",
        },
      },
    ),
    action: http("GET", "/rooms"),
    emptyMessage: "No room has all of that equipment.",
  },
  CreateCalendarEvent: {
    description:
      "Books a meeting and invites the attendee. Call when a free time is known. Fails if the person or room is taken.",
    tags: ["Calendar"],
    inputSchema: inputs(
      {
        subject: text("A short title"),
        body: text("The invitation's text"),
        start: moment("When it starts"),
        end: moment("When it ends"),
        attendeeEmail: text("The email from SearchUsers", { format: "email" }),
      },
      { meetingRoomId: text("The id from ListMeetingRooms") },
    ),
    action: http("POST", "/events"),
    confirm: "Book this meeting?",
  },
  get_order_status: {
    description:
      "Returns an order's status, items and total. Call when the user asks where an order is or what was in it.",
    tags: ["Support"],
    inputSchema: inputs({ order_no: orderNumber }),
    action: http("GET", "/orders/{order_no}"),
  },
  get_customer_balance: {
    description:
      "Returns the current balance. Call when the user asks about debt, credit or balance. Does not take payments.",
    tags: ["Support"],
    inputSchema: inputs({ email: text("The customer's email address", { format: "email" }) }),
    action: http("GET", "/customers/{email}/balance"),
  },
  get_shipping_quote: {
    description:
      "Calculates the price and delivery time of a parcel. Call when the user asks what shipping would cost.",
    tags: ["Support"],
    inputSchema: inputs(
      {
        weight_kg: {
          type: "number",
          exclusiveMinimum: 0,
          maximum: 70,
          description: "The parcel's weight in kilograms",
        },
      },
      { speed: text("How fast it should travel", { enum: ["standard", "express"], default: "standard" }) },
    ),
    action: http("GET", "/shipping-quote"),
  },
  refund_order: {
    description:
      "Pays money back for an order. Call when the user asks for a refund, after checking the order's total.",
    tags: ["Support"],
    inputSchema: inputs(
      { order_no: orderNumber, amount: { type: "number", exclusiveMinimum: 0, description: "In US dollars" } },
      { reason: text("Why, in the customer's words") },
    ),
    action: http("POST", "/orders/{order_no}/refunds"),
    confirm: "Pay this refund?",
  },
};

export const SAMPLE_AGENTS: Record<string, Agent> = {
  BookingAgent: {
    role: "You are an assistant that books meetings between staff. Check that the person is free before you book, and keep to working hours.",
    description: "Books meetings with colleagues, and finds a room.",
    model: DEMO_MODEL,
    tags: { any: ["Teams", "Calendar"] },
    protocol: "command",
    maxSteps: 25,
    suggestions: [
      "Book an hour with Lynne tomorrow in a room with a projector",
      "What is on Lynne's schedule tomorrow?",
    ],
  },
  SupportAgent: {
    role: "You answer customers' questions about their orders, balance and shipping, and refund orders when that is fair.",
    description: "Answers questions about orders, balances, shipping and refunds.",
    model: DEMO_MODEL,
    tags: { any: ["Support"] },
    protocol: "native",
    maxSteps: 25,
    suggestions: [
      "Where is order SP-1024?",
      "Where is order SP-9999?",
      "What is the balance of dana@example.com?",
      "How much is express shipping for 3.5 kg?",
      "Refund $80 on order SP-1024",
    ],
  },
};
