// Builds the studio into site/. With --open, it then serves that on this computer.

import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import { loadPyodide } from "pyodide";
import { writeManual } from "./manual.js";

const STUDIO = fileURLToPath(new URL("..", import.meta.url));
const [ROOT, SITE, STAGE, SOURCE] = ["../..", "site", ".stage", "src"].map((each) => resolve(STUDIO, each));
const TABLE = join(ROOT, "interpreter/tabletop/web/page");
const PORT = 8770; // the browser keeps projects by address, so it must not wander

const text = (/** @type {string[]} */ ...path) => readFileSync(join(...path), "utf8");

/** With "/" between folders. @type {(folder: string) => string[]} */
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((each) => statSync(join(folder, each)).isFile()).map((each) => each.replaceAll("\\", "/")).sort();

/** They are zipped here, since a plain file host may not do that. */
async function writePython() {
  const python = [join(ROOT, ".venv/bin/python"), join(ROOT, ".venv/Scripts/python.exe")].find(existsSync);
  execFileSync(python ?? (process.platform === "win32" ? "py" : "python3"), [join(STUDIO, "tools/stage.py")], { stdio: "inherit" });
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/stage", STAGE);
  pyodide.runPython(text(STUDIO, "tools/pack.py"));
  cpSync(join(STUDIO, "node_modules/pyodide/pyodide.asm.wasm"), join(STAGE, "pyodide.asm.wasm"));
  for (const name of ["pyodide.asm.wasm", "stdlib.zip", "machine.wasm", "play.zip", "design.zip"]) {
    writeFileSync(join(SITE, `${name}.bin`), gzipSync(readFileSync(join(STAGE, name)), { level: 9 }));
  }
}

/** Each with the folder that has its name, as `new --from` copies it. */
function writeGames() {
  const folder = join(ROOT, "rulesets");
  const every = filesIn(folder);
  const games = every.filter((name) => !name.includes("/") && /^play:/m.test(text(folder, name))).map((main) => {
    const [, comment, title] = text(folder, main).match(/((?:^#.*\n)*)^game "(.*)"/m) ?? [];
    const own = every.filter((name) => name === main || name.startsWith(main.replace(/\.rules$/, "/")));
    const about = comment.replaceAll(/^#/gm, "").replaceAll(/\s+/g, " ").trim().split(/(?<=\.) /)[0];
    return { title, about, main, files: Object.fromEntries(own.map((name) => [name, text(folder, name)])) };
  });
  writeFileSync(join(SITE, "games.json"), JSON.stringify(games));
}

/** @type {(names: string[], define?: Record<string, string>) => Promise<unknown>} */
const bundle = (names, define) =>
  esbuild.build({
    entryPoints: names.map((name) => join(SOURCE, name)),
    outdir: SITE,
    bundle: true,
    minify: true,
    format: "esm",
    external: ["node:*", "ws"],
    define,
    plugins: [{ name: "transport", setup: (build) => build.onResolve({ filter: /transport\.js$/ }, () => ({ path: join(SOURCE, "transport.js") })) }],
  });

/** The table's page, with its styles in it, and with a gap for its script. */
function writeTable() {
  const page = text(TABLE, "index.html")
    .replace(/<link rel="icon".*>/, () => `<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(text(TABLE, "icon.svg"))}">`)
    .replaceAll(/<link rel="stylesheet" href="(.*)">/g, (_, name) => `<style>${text(TABLE, name)}</style>`)
    .replace(/<script.*<\/script>/, "<!--SCRIPT-->");
  const policy = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:";
  writeFileSync(join(SITE, "shared.html"), page);
  writeFileSync(join(SITE, "table.html"), page.replace("<!--SCRIPT-->", `<meta http-equiv="Content-Security-Policy" content="${policy}"><script type="module" src="table.js"></script>`));
}

rmSync(SITE, { recursive: true, force: true });
mkdirSync(SITE);
await writePython();
writeGames();
writeTable();
writeManual(ROOT, SITE);
for (const file of [join(SOURCE, "index.html"), join(SOURCE, "studio.css"), join(TABLE, "palette.css"), join(TABLE, "icon.svg")]) cpSync(file, join(SITE, relative(join(file, ".."), file)));
const digest = (/** @type {string[]} */ names) => JSON.stringify(names.reduce((hash, name) => hash.update(readFileSync(join(SITE, name))), createHash("sha256")).digest("hex").slice(0, 16));
await bundle(["studio.js", "worker.js", "table.js", "player.js"]);
await bundle(["offline.js"], { BUILD: digest(filesIn(SITE)), FILES: JSON.stringify(filesIn(SITE)) });
console.log(`The studio is in ${SITE}`);

if (process.argv.includes("--open")) {
  await (await esbuild.context({})).serve({ servedir: SITE, host: "127.0.0.1", port: PORT });
  const address = `http://127.0.0.1:${PORT}/`;
  console.log(`It is at ${address}\nPress Ctrl-C to stop.`);
  spawn(process.platform === "darwin" ? "open" : process.platform === "win32" ? "explorer" : "xdg-open", [address]).on("error", () => {});
}
