// Runs the `*.test.js` files under the current folder with Node's test runner, all in this process.
// `node --test` starts one more process for each file, which more than doubles the time of a small suite.
const { readdirSync } = require('node:fs');

function load(folder) {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = `${folder}/${entry.name}`;
    if (entry.name.endsWith('.test.js')) require(path);
    else if (entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name)) load(path);
  }
}

load(process.cwd());
