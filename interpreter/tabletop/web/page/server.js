// The only place that talks to the server.

export class Refusal extends Error {}

// A link's key follows its "#", which browsers put in no request and no referrer.
const key = location.hash.slice(1);
addEventListener("hashchange", () => location.reload());

export async function ask(route, request = {}) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(/^[\w-]+$/.test(key) && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify(request),
  });
  if (!response.ok) throw Object.assign(new Refusal(await response.text()), { status: response.status });
  return response.json();
}

/** Calls `onChange` whenever the game or its rules change, and `onContact` with what is wrong, if anything. */
export async function follow(onChange, onContact) {
  for (let revision = null; ; ) {
    try {
      const news = await ask("wait", { revision });
      if (news.revision !== revision) await onChange((revision = news.revision));
      onContact(null); // only now, since a click on the old table would be refused
    } catch (error) {
      onContact(error);
      revision = null;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}
