// Starts `run-ruleset lsp` when a rule file is opened, and again when its settings change.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("run-ruleset");
  const command = settings.get("path") || "run-ruleset";
  const args = ["lsp", ...settings.get("allow").flatMap((folder) => ["--allow", folder])];
  // Not the workspace, where Windows would look for the program first.
  const options = { cwd: require("node:os").homedir() };
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "run-ruleset" }));
  client = new LanguageClient("run-ruleset", "Card Game Rules", { command, args, options }, { documentSelector });
  try {
    await client.start();
  } catch {
    const message = `"${command} lsp" did not start. Install run-ruleset with its "lsp" extra, and give its path.`;
    vscode.window.showErrorMessage(message, "Open settings").then((choice) => {
      if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "run-ruleset.path");
    });
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

function activate(context) {
  let started = start();
  context.subscriptions.push(
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("run-ruleset")) started = started.then(deactivate).then(start, start);
    }),
  );
  return started;
}

module.exports = { activate, deactivate };
