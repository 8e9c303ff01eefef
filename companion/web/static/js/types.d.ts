// What the table sends, as docs/api.md describes it, and the types that several scripts share.

type Drawn = import("preact").ComponentChildren;
type Parent = { children?: Drawn };
type Table<Value> = Record<string, Value>;
type Changed = { currentTarget: HTMLInputElement };
type Side = "south" | "north";
type BySide<Value> = Record<Side, Value>;
type Said = Table<string>; // one sentence, by language
type Point = number[]; // x east and y north, in squares from a1's outer corner
type Pad = { centre: string; slots: string };
type Marks = Table<(string | string[])[]>; // by kind: squares, [side, file] on a rail, or [shooter, target]
type Sketch = Record<"paths" | "shots" | "slide", string[][]> &
  Record<"placed" | "faces", Table<string>> & { hit: string[]; blasts: Blast[] };
type Blast = [block: string, area: string[], victims: string[]];
type Last = { sketch: Sketch | null; count: number; roll?: number | null; text?: Said[] };
type Scene = { tiles: Table<string>; pads: Table<Pad>; marks?: Marks; proposal?: Sketch | null; last?: Last };
type Position = Scene & { to_act: Side; step: string; roll: number | null; lost: BySide<number> } & Outcome;
type Outcome = { result: Side | "draw" | null; score: BySide<number> | null };
type Playable = Position & { choosing: boolean; legal?: string[] };
type Armies = { players: BySide<string>; losses_to_lose: number };
type Question = { number: number; text: Said; choices: Said[] };

interface Game extends Playable, Armies {
  mode: "camera" | "direct";
  waiting: "choice" | "tiles" | "thinking" | "foul" | "correction" | "warning" | "question" | "paused" | "over";
  sides: Side[];
  turn: Side | null;
  prompt: Said;
  foul: { rule: string; side: Side | null; text: Said; cure: Said; photo: string | null } | null;
  question: Question | null;
  offer: { text: Said; own: boolean } | null;
  blind: { cause: string; text: Said } | null;
  unsure: Said[];
  blocks: { live: number; safe: number; live_odds: number | null };
  computer: Table<string>;
  options: Table<string>;
  house_rules: Table<string>;
  help: BySide<string>;
  actions: number;
  match?: number | null;
  war?: War | null;
  can_redo: boolean;
  laying_out: boolean;
  phase: string;
  distant: { side: Side; there: boolean; text: Said } | null;
  hands_over: boolean;
  real_die: boolean;
  uses_tray: boolean;
}

interface State {
  revision: number | null;
  role: "player" | "seated" | "spectator" | "stranger";
  language: string;
  game: Game;
  calls: { number: number; kind: string; text: Said }[];
  speech: { number: number; level: string; text: Said }[];
  lesson: (Scene & { name: string; stage: string; missed: boolean; text: Said[]; question: Question | null }) | null;
  setup?: Setup | null;
  demo?: Demo | null;
  devices?: { name: string; working: boolean; problem: string | null }[];
  can_set_up?: boolean;
  can_change_mode?: boolean;
  warns?: boolean;
  invite_code?: string | null;
}

type Slide = {
  shapes: { colour: number[]; points: number[][] }[];
  texts: { words: string; corners: number[][]; shape: number; colour: number[] }[];
};

type Loose = { tile: string; place?: Point }; // a tile of the demo; a spare has no place
type Demo = { playing: boolean; busy?: boolean; pieces?: Required<Loose>[]; spares?: object; pads?: Table<number> };
type Code = { link: string; qr: string };

interface Setup
  extends Record<"optional" | "seeing" | "battle" | "first_run" | "own_board" | "printed" | "sound", boolean> {
  step: string;
  steps: string[];
  cameras: { source: string; name: string; chosen: boolean }[];
  advice: { good: boolean; text: Said }[];
  marks: { name: string; outline: number[][]; good: boolean }[];
  photos: string[];
  size: number[];
  corners: number[][];
  tray: number[][];
  example: Table<string>;
  tiles: Table<string>;
  unsure: string[];
  die: { face: number | null } | null;
  die_faces: number[];
  leds: {
    drivers: Driver[];
    driver: string;
    host: string;
    lit: Table<number[]>;
    finding: number | null;
    found: number | null;
  };
}
type Driver = { name: string; needs_host: boolean };

type Summary = Outcome & Record<"title" | "variant" | "state", string> & Record<"id" | "started" | "war", number>;
type Listed = Summary & { players: BySide<string>; deleted: boolean };
type Incident = { step: number; kind: string; text?: Said; squares: string[]; photo?: string } & Fate;
type Fate = { overruled: boolean; withdrawn: boolean };
type Match = Listed & Armies & { steps: (Position & { text?: Said; how?: string })[]; incidents: Incident[] };

interface War extends Record<"id" | "target", number>, Record<"wins" | "points", number[]> {
  name: string;
  players: string[];
  kind: string;
  over: boolean;
  winner: string | null;
  battles: { match: number; points: number[] }[];
}

/** What `Loaded` gives the component that it draws: the table's answer, and a way to ask again. */
type Answer<Data> = { data: Data; again: () => void };
/** What each screen is given: the state, and the parts of the address after its name. */
type Visit = { state: State; parts: string[] };

declare const BUNDLE: Table<string> | undefined;
