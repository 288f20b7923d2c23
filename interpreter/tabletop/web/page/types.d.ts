// What the page is sent. scenes.py makes it, and docs/python.md describes a view.

export type Figure = { label: string; value: unknown; out_of?: number; seat?: number | null };
export type Key = string | number;
export type Part = { name: string; label: string; seat: number | null; key: Key | Key[] | null };
export type Track = Part & { value: unknown };
export type Zone = Part & { visibility: string; size: number; pieces: Piece[]; shown?: Figure[]; choices?: number[] };

export type Piece = {
  name: string | null;
  face_down?: boolean;
  fields?: Record<string, unknown>;
  tracks?: Record<string, unknown>;
  zones?: Zone[];
  shown?: Figure[];
  choices?: number[];
  told?: string[];
  picked?: boolean;
  about?: boolean;
};

export type Face = { name: string; fields: Record<string, string>; text: string; rules: string; colour: string; picture: string };

export type View = {
  seat: number | null;
  player: number | null;
  phases: string[];
  out: number[];
  sitting_out: number[];
  zones: Zone[];
  tracks: Track[];
  shown: Figure[];
  question: string;
  choices: string[];
  result: { winners: number[] } | null;
};

/** Between two people who share a screen, it has no `view`, nor anything below that. */
export type Scene = {
  revision: number;
  moment: string;
  guest: number | null;
  title: string;
  settings: string;
  seats: string[];
  names: Record<string, string>;
  away: number[];
  thinking: number[];
  at_once: boolean;
  game: string;
  line: number;
  shared: boolean;
  past: boolean;
  step: number;
  steps: number;
  can_undo: boolean;
  proposal: { id: number; seat: number; waiting: number[] } | null;
  news: string;
  notice: string;
  errors: string[];
  warnings: string[];
  broken: string;
  failure?: string;
  links?: Record<string, string>;
  setup: { players: number[]; bots: string[]; variants: { name: string; on: boolean; description: string }[] };
  view: View;
  faces: Map<string | null, Face>;
  colours: Record<string, string>;
  layout: Record<string, { description: string; token: boolean; keys: string[] }>;
  laid_by: Record<string, number[]>;
  trick: { zone: string; cards: { name: string; seat: number }[]; taker: number } | null;
  log: { kind: string; text: string }[];
  skipped: number;
  choosing: boolean;
  automatic: boolean;
  picked: { labels: string[]; cards: string[]; is_done: boolean } | null;
  ending: string;
};

export type Note = { step: number; line: number; text: string; who: string; undone: boolean };
export type Game = {
  name: string;
  line: number;
  when: string;
  players: string[];
  names: Record<string, string>;
  result: string;
  choices: number;
  seconds: number;
  notes: Note[];
};

export type Comparison = {
  bot: string;
  games: number;
  asked: number;
  seconds_a_choice: number | null;
  uses: [string, number, number][];
  people?: { choices: number; turns: number; seconds: number; seconds_a_turn: number };
  bots?: { choices: number; turns: number; games: number };
};

/** What main.js does for the buttons and keys. */
export type Acts = Record<string, (...given: any[]) => Promise<void>>;
