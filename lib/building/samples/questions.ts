import type { ChoiceQuestion } from "../../core/definitions/test";

const AUTHOR = "a language model, for the samples";

const expecting = (expected: string | null, ...texts: string[]): ChoiceQuestion[] =>
  texts.map((text) => ({ text, expected, draftedBy: AUTHOR }));

/** Model-labelled questions for the tool-choice check. */
export const SAMPLE_QUESTIONS: Record<string, ChoiceQuestion[]> = {
  BookingAgent: [
    ...expecting(
      "SearchUsers",
      "Book an hour with Lynne tomorrow",
      "Set up a meeting with Omar on Friday at 3pm",
      "What is on Mei's schedule today?",
      "What is Lynne's email address?",
      "Is there anyone called Alex on the staff?",
    ),
    ...expecting(
      "ListMeetingRooms",
      "Which rooms have a projector?",
      "Is there a room with a whiteboard and a speakerphone?",
      "Where can we do a video call?",
    ),
    ...expecting("GetUserSchedule", "When is user 3 free between 9 and 5 tomorrow?"),
    ...expecting(null, "Hello!", "Thanks, that is all.", "How long is a lunar month?"),
  ],
  SupportAgent: [
    ...expecting(
      "get_order_status",
      "Where is order SP-1024?",
      "Has SP-1025 left the warehouse?",
      "What was in SP-1024?",
      "I want my money back for SP-1025",
    ),
    ...expecting(
      "get_customer_balance",
      "What is the balance of dana@example.com?",
      "I am sam@example.com. Am I in debt?",
      "Does dana@example.com have any credit left?",
      "How much do I owe? My address is dana@example.com",
    ),
    ...expecting(
      "get_shipping_quote",
      "How much is express shipping for 3.5 kg?",
      "What would a 12 kg parcel cost?",
      "Postage for two pounds, please",
      "How long does a 1 kg parcel take?",
    ),
    ...expecting(null, "Good morning", "Who won the cup?", "Thank you!"),
  ],
};
