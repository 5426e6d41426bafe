// Runs a Python script in Pyodide: run_in_pyodide.mjs STDLIB_ZIP SCRIPT [NAME=FOLDER]...
// The script sees each FOLDER as /NAME, and its own folder as the package `script`.
import { dirname, basename } from "node:path";
import { loadPyodide } from "pyodide";

const [stdLibURL, script, ...folders] = process.argv.slice(2);
// A fixed hash seed keeps the bytecode, and so a site's file names, the same between builds.
// Bytecode keeps its line numbers but not its columns, which only underline source that it lacks.
const env = { PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ stdLibURL, env });
for (const folder of [`mnt/script=${dirname(script)}`, ...folders]) {
  const [name, root] = folder.split(/=(.*)/s);
  pyodide.mountNodeFS(`/${name}`, root);
}
try {
  pyodide.runPython(`
    import importlib, sys
    sys.path.append("/mnt")
    importlib.import_module("script.${basename(script, ".py")}").main()
  `);
} catch (error) {
  // Left to node, the report would begin with a megabyte of Pyodide's minified source.
  console.error(String(error));
  process.exitCode = 1;
}
