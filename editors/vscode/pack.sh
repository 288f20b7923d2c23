#!/bin/sh
# Tests the highlighting, and packs the extension as run-ruleset.vsix in this folder. Needs Node 20 or later.
set -eu
cd "$(dirname "$0")"
npm install --no-audit --no-fund --ignore-scripts
npm test
npm run package
