import type { Database } from "../../../store/database";

export const RESOURCES = ["SmartBoard", "Projector", "Whiteboard", "VideoConferencing", "SpeakerPhone"] as const;

export const STAFF = [
  {
    id: 1,
    name: "Lynne Okafor",
    email: "lynne@example.com",
    title: "Head of Product",
    office: "2.14",
    phone: "555-0114",
  },
  { id: 2, name: "Omar Haddad", email: "omar@example.com", title: "Support Lead", office: "1.03", phone: "555-0103" },
  { id: 3, name: "Mei Tanaka", email: "mei@example.com", title: "Engineer", office: "3.21", phone: "555-0121" },
  {
    id: 4,
    name: "Alex Novak",
    email: "alex.novak@example.com",
    title: "Accountant",
    office: "1.11",
    phone: "555-0111",
  },
  { id: 5, name: "Alex Silva", email: "alex.silva@example.com", title: "Designer", office: "3.08", phone: "555-0108" },
];

export const ROOMS: { id: string; name: string; seats: number; resources: (typeof RESOURCES)[number][] }[] = [
  { id: "birch", name: "Birch", seats: 4, resources: ["Whiteboard", "SpeakerPhone"] },
  { id: "cedar", name: "Cedar", seats: 8, resources: ["Projector", "Whiteboard"] },
  {
    id: "maple",
    name: "Maple",
    seats: 14,
    resources: ["SmartBoard", "Projector", "VideoConferencing", "SpeakerPhone"],
  },
];

export const CUSTOMERS = [
  { email: "dana@example.com", name: "Dana Reyes", balance: -42.5 },
  { email: "sam@example.com", name: "Sam Lindqvist", balance: 15 },
];

export const ORDERS = [
  {
    order_no: "SP-1024",
    customer: "dana@example.com",
    status: "shipped",
    items: ["Desk lamp", "2 LED bulbs"],
    total: 129.9,
  },
  { order_no: "SP-1025", customer: "sam@example.com", status: "being packed", items: ["Monitor arm"], total: 74 },
];

export type Meeting = {
  id: string;
  subject: string;
  body: string;
  start: string;
  end: string;
  attendeeEmail: string;
  meetingRoomId?: string;
};
export type Refund = { id: string; order_no: string; amount: number; reason?: string };

type Stored = { meeting: Meeting; refund: Refund };

export async function stored<Kind extends keyof Stored>(db: Database, kind: Kind): Promise<Stored[Kind][]> {
  return (await db.sampleRecord.findMany({ where: { kind } })).map(({ data }) => JSON.parse(data));
}

export async function store<Kind extends keyof Stored>(
  db: Database,
  kind: Kind,
  record: Stored[Kind],
): Promise<Stored[Kind]> {
  await db.sampleRecord.create({ data: { id: record.id, kind, data: JSON.stringify(record) } });
  return record;
}
