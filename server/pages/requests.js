// Requests to the server.
import { keepDigits } from "./values.js";

/** A failure has `isPassing` set if the same request may work later. */
export async function ask(path, { body, signal } = {}) {
  const token = document.getElementById("token").value.trim();
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let response, text;
  try {
    response = await fetch(path, { method: body ? "POST" : "GET", body: body && JSON.stringify(body), headers, signal });
    text = await response.text();
  } catch {
    signal?.throwIfAborted();
    throw Object.assign(new Error("cannot reach the server; check that 'lanewise serve' still runs"), { isPassing: true });
  }
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const answer = isJson ? JSON.parse(text, keepDigits) : text;
  if (response.ok) return answer;
  const message = response.status === 401 ? "this server needs its token; enter it above"
    : answer.error ?? `the server answered with the status ${response.status}`;
  throw Object.assign(new Error(message),
    { diagnostics: answer.diagnostics ?? [], isPassing: [502, 503].includes(response.status) });
}
