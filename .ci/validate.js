// Runs Khronos's validator on glTF files, and fails if any has an error.
const { validateBytes } = require("gltf-validator");
const { readFileSync } = require("fs");

async function main() {
  for (const file of process.argv.slice(2)) {
    const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
    console.log(`${file}: ${issues.numErrors} errors`);
    for (const { pointer, message } of issues.messages.filter(({ severity }) => severity === 0)) {
      console.log(`  ${pointer}: ${message}`);
      process.exitCode = 1;
    }
  }
}

main();
