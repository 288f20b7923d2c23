// A note waits in this browser until the table has it, so that a bad connection or a reload cannot lose it.

import { ask, key, Refusal } from "./server.js";

const STORE = `notes ${key.slice(0, 8)}`;

/** @returns {{id: string, text: string}[]} */
const waiting = () => JSON.parse(localStorage.getItem(STORE) ?? "[]");

/** @param {object} note with its text, and the game, line and step that it is about */
export function keepNote(note) {
  localStorage.setItem(STORE, JSON.stringify([...waiting(), { ...note, id: Math.random().toString(36).slice(2) }]));
}

/** Resolves to what to tell the writer, or to "" if there were none. */
export async function sendNotes() {
  let told = "";
  for (const note of waiting()) {
    try {
      await ask("note", note);
      told = "Your note is kept for the designer.";
    } catch (error) {
      if (!(error instanceof Refusal && error.status === 400)) return "Your note will be sent as soon as the table can be reached.";
      told = `${error.message} Your note was: ${note.text}`;
    }
    localStorage.setItem(STORE, JSON.stringify(waiting().filter(({ id }) => id !== note.id)));
  }
  return told;
}
