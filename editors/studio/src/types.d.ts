/** What Python answers. */
export interface Answer {
  result?: any;
  refusal?: string;
}

export interface Task {
  id: number;
  route: string;
  request: object;
  /** Those that have changed since the last task. */
  files: [string, Uint8Array | null][];
}

export interface Header {
  id: string;
  name: string;
  main: string;
  /** The time of the latest edit that is in a downloaded zip. */
  downloaded: number;
}

/** One version of one file. With no bytes, the file was taken away. */
export interface Edit {
  project: string;
  at: number;
  path: string;
  bytes: Uint8Array | null;
}

export interface Game {
  title: string;
  about: string;
  main: string;
  files: Record<string, string>;
}

export interface Problem {
  file: string;
  range: number[];
  message: string;
  severity: "error" | "warning";
}

declare global {
  var askTable: (route: string, request: any) => Promise<Answer>;
  const BUILD: string;
  const FILES: string[];
}
