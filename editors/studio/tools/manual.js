// The project's own docs as pages, to be read beside the editor.

import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Marked } from "marked";
import { gfmHeadingId } from "marked-gfm-heading-id";

const POLICY = "default-src 'none'; style-src 'self'; img-src 'self'";

/** @type {(root: string, site: string) => void} */
export function writeManual(root, site) {
  const docs = readdirSync(join(root, "docs"), { recursive: true, encoding: "utf8" }).map((name) => `docs/${name.replaceAll("\\", "/")}`);
  const pages = ["README.md", "CHANGELOG.md", ...docs.filter((name) => name.endsWith(".md"))];
  const marked = new Marked(gfmHeadingId(), {
    // The studio has only the docs, so a link to any other file is left as words.
    renderer: {
      link({ href, tokens }) {
        const words = this.parser.parseInline(tokens);
        return /^(#|[^:]*\.md(#|$))/.test(href) && !href.includes("editors/") ? `<a href="${href.replace(".md", ".html")}">${words}</a>` : words;
      },
    },
  });
  for (const page of pages) {
    const target = join(site, "manual", page.replace(/\.md$/, ".html"));
    const style = `${"../".repeat(page.split("/").length)}studio.css`;
    const head = `<meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}"><title>Manual</title><link rel="stylesheet" href="${style}">`;
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, `<!doctype html><html lang="en">${head}<body class="manual">${marked.parse(readFileSync(join(root, page), "utf8"))}`);
  }
  cpSync(join(root, "docs/images"), join(site, "manual/docs/images"), { recursive: true });
}
