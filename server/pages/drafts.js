// The user's work, in the browser's own storage. A draft has the form of a link's part after the #.

const prefix = "lanewise.draft.";
const mostDrafts = 30;

/** The newest first. There are none where the browser allows no storage. */
export function list() {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix))
      .map((key) => ({ id: key.slice(prefix.length), state: new URLSearchParams(localStorage.getItem(key)) }))
      .map((draft) => ({ ...draft, time: Number(draft.state.get("time")) }))
      .sort((a, b) => b.time - a.time);
  } catch {
    return [];
  }
}

export const find = (id) => list().find((draft) => draft.id === id);

export const newId = () => `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`;

/** Returns whether it is kept. */
export function keep(id, state) {
  try {
    const isNew = localStorage.getItem(prefix + id) === null;
    localStorage.setItem(prefix + id, `${state}&time=${Date.now()}`);
    for (const draft of isNew ? list().slice(mostDrafts) : []) localStorage.removeItem(prefix + draft.id);
    return true;
  } catch {
    return false;
  }
}

export function titleOf({ state, time }) {
  const when = new Date(time).toLocaleString([], { dateStyle: "short", timeStyle: "short" });
  return `${(state.get("kernel") || "Draft").slice(0, 24)}, ${when}`;
}
