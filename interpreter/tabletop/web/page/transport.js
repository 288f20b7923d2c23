// How a request reaches the table. The studio has its own way, in place of this file.

/** Whether requests may be counted against an allowance, as a tunnel's are. */
export const isMetered = true;

/** Resolves to the table's answer or to its refusal, and fails if it cannot be reached.
 * @type {(route: string, request: object, key: string) => Promise<{result?: any, refusal?: string, status?: number}>} */
export async function send(route, request, key) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(/^[\w-]+$/.test(key) && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify(request),
  });
  if (response.headers.has("X-Refusal")) return { refusal: await response.text(), status: response.status };
  if (!response.ok) throw new Error(`status ${response.status}`);
  return { result: await response.json() };
}
