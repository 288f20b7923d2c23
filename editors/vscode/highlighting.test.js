// Runs the grammar through the engine that VS Code itself uses.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const read = (...parts) => fs.readFileSync(path.join(__dirname, ...parts), "utf8");
const source = read("rules.tmLanguage.json");
const grammar = new textmate.Registry({
  onigLib: oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => oniguruma),
  loadGrammar: async () => JSON.parse(source),
}).loadGrammar("source.run-ruleset");

// A line, and the innermost scope at the start of some of its words.
const CASES = [
  ["rule turn(p: player): # go", { rule: "storage.type", turn: "entity.name.function", player: "support.type", "#": "comment" }],
  ["zone hand per player: others Card", { hand: "variable", per: "keyword", others: "storage.modifier" }],
  ["Kind Krähe:", { Kind: "storage.type", Krähe: "entity.name.type" }],
  ["    move card to p.end face down", { move: "keyword", card: "source", end: "variable.other.property", down: "keyword" }],
  ["    if count(top) > 12 and it is nothing:", { count: "support.function", top: "source", 12: "constant.numeric", and: "keyword.operator", nothing: "constant.language" }],
  ['    say "No #1 {{a}} {max(x, 3)} if" # why', { "#1": "string", "{{": "constant.character", max: "support.function", if: "string", why: "comment" }],
  ['    create "A \\" {b} if" in stock', { "{b}": "string", if: "string", stock: "source" }],
  ["    | {rank} of #2 | each 1 to 9 | Draw a card |", { "{rank}": "variable", "#": "meta.table", each: "keyword", Draw: "meta.table" }],
];

for (const [line, wanted] of CASES) {
  test(line, async () => {
    const { tokens } = (await grammar).tokenizeLine(line, textmate.INITIAL);
    for (const [word, scope] of Object.entries(wanted)) {
      const found = tokens.find((token) => token.endIndex > line.indexOf(word)).scopes.at(-1);
      assert.ok(found.startsWith(scope), `${word} is ${found}, not ${scope}`);
    }
  });
}

test("nothing runs on into the next line, in a shipped game or after an open quote", async () => {
  const files = fs.readdirSync(path.join(__dirname, "../../rulesets"), { recursive: true });
  const lines = files.filter((file) => file.endsWith(".rules")).flatMap((file) => read("../../rulesets", file).split("\n"));
  assert.ok(lines.length > 1000);
  for (const line of [...lines, 'say "a {b', 'create "a']) {
    assert.equal((await grammar).tokenizeLine(line, textmate.INITIAL).ruleStack.depth, 1, line);
  }
});

test("every word of the language is known", () => {
  const words = read("../../grammars/rules.lark").replace(/(^|\s)\/\/.*/gm, "").match(/(?<=")[a-z]+(?=")/g);
  const known = new Set(source.replace(/\\\\[a-z]/g, " ").match(/[a-z]+/g));
  assert.deepEqual(words.filter((word) => !known.has(word)), []);
});
