// The only place that talks to the server.

export class Refusal extends Error {}

export async function ask(route, request = {}) {
  const response = await fetch(`api/${route}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(request),
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/** Calls `onChange` whenever the game or its rules change, and `onContact` with whether the server answers. */
export async function follow(onChange, onContact) {
  for (let revision = null; ; ) {
    try {
      const news = await ask("wait", { revision });
      onContact(true);
      if (news.revision !== revision) await onChange((revision = news.revision));
    } catch {
      onContact(false);
      revision = null;
      await new Promise((resume) => setTimeout(resume, 1000));
    }
  }
}
