// Starts Python in the worker, from the files that site.json lists.

/**
 * @typedef {{url: string, bytes: number, sha256: string}} SiteFile
 * @typedef {object} Runtime Every file is gzipped.
 * @property {SiteFile} loader Pyodide's JavaScript API.
 * @property {SiteFile} module Emscripten's glue.
 * @property {SiteFile} wasm The interpreter.
 * @property {SiteFile} delaunator
 * @property {SiteFile} stdlib A zip of bytecode.
 * @property {SiteFile[]} packages Zips to unpack into site-packages.
 * @property {import("pyodide").LockfileInfo} info
 * @typedef {{runtime: Runtime, wheels: SiteFile[]}} Python
 * @typedef {Python & {tools: Record<"tiff" | "heif" | "zip", SiteFile>}} Workshop
 * @typedef {Python & {workshop: Workshop}} Manifest
 * @typedef {import("pyodide").PyodideAPI} Pyodide
 * @typedef {(file: SiteFile) => Promise<Uint8Array>} Download
 */

/**
 * Lists all that `startRuntime` downloads.
 * @param {Python} manifest
 * @returns {SiteFile[]}
 */
export function runtimeFiles({ runtime, wheels }) {
  const { wasm, loader, module, stdlib, delaunator, packages } = runtime;
  return [wasm, loader, module, stdlib, delaunator, ...packages, ...wheels];
}

/**
 * Starts Pyodide with the engine importable and the site's wheels installed.
 * @param {Python} manifest
 * @param {string | URL} baseUrl The site's address.
 * @param {Download} download Called once for each file; nothing is fetched in any other way.
 * @returns {Promise<{pyodide: Pyodide, delaunator: (xy: Float64Array) => Uint32Array}>}
 */
export async function startRuntime({ runtime, wheels }, baseUrl, download) {
  // Python starts as soon as its own files are here, while the others still arrive.
  const [pyodide, { default: Delaunator }, packages, wheelContents] = await Promise.all([
    startPython(runtime, baseUrl, download),
    importZipped(download(runtime.delaunator)),
    Promise.all(runtime.packages.map(async (file) => (await gunzip(download(file))).arrayBuffer())),
    Promise.all(wheels.map((file) => download(file))),
  ]);
  const extractDir = pyodide.runPython("__import__('site').getsitepackages()[0]");
  for (const archive of packages) pyodide.unpackArchive(archive, "zip", { extractDir });
  if (wheels.length > 0) await installWheels(pyodide, wheels, wheelContents);
  return { pyodide, delaunator: (xy) => new Delaunator(xy).triangles };
}

/**
 * @param {Runtime} runtime
 * @param {string | URL} baseUrl
 * @param {Download} download
 * @returns {Promise<Pyodide>}
 */
async function startPython(runtime, baseUrl, download) {
  const [wasm, { loadPyodide }, { default: createPyodideModule }, stdlib] = await Promise.all([
    gunzip(download(runtime.wasm), "application/wasm"),
    importZipped(download(runtime.loader)),
    importZipped(download(runtime.module)),
    gunzip(download(runtime.stdlib)),
  ]);
  const [wasmUrl, stdLibURL] = [wasm, stdlib].map((blob) => URL.createObjectURL(blob));
  try {
    return await loadPyodide({
      // Pyodide takes no bytes for its interpreter, but appends a file name to this address.
      // After "#", the name is ignored.
      indexURL: `${wasmUrl}#`,
      stdLibURL,
      createPyodideModule,
      // With these two, Pyodide knows of no package and no CDN to fetch one from.
      lockFileContents: { info: runtime.info, packages: {} },
      packageBaseUrl: String(baseUrl),
    });
  } finally {
    URL.revokeObjectURL(wasmUrl);
    URL.revokeObjectURL(stdLibURL);
  }
}

/**
 * @param {Pyodide} pyodide
 * @param {SiteFile[]} wheels
 * @param {Uint8Array[]} contents
 */
async function installWheels(pyodide, wheels, contents) {
  const paths = wheels.map(({ url }) => `/tmp/${url.split("/").pop()}`);
  paths.forEach((path, i) => pyodide.FS.writeFile(path, contents[i]));
  const micropip = pyodide.pyimport("micropip");
  const requirements = pyodide.toPy(paths.map((path) => `emfs:${path}`));
  try {
    // `paragraph site` has checked the dependencies; micropip would look for them on PyPI.
    await micropip.install.callKwargs(requirements, { deps: false });
  } finally {
    requirements.destroy();
    micropip.destroy();
    paths.forEach((path) => pyodide.FS.unlink(path));
  }
}

/**
 * @param {Promise<Uint8Array>} compressed
 * @param {string} [type] The result's MIME type.
 * @returns {Promise<Blob>}
 */
async function gunzip(compressed, type = "application/zip") {
  const bytes = /** @type {Uint8Array<ArrayBuffer>} */ (await compressed);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Blob([await new Response(stream).arrayBuffer()], { type });
}

/**
 * Runs the verified bytes themselves, whatever MIME type the host gave them.
 * @param {Promise<Uint8Array>} compressed
 * @returns {Promise<any>} The module.
 */
export async function importZipped(compressed) {
  const url = URL.createObjectURL(await gunzip(compressed, "text/javascript"));
  try {
    return await import(url);
  } finally {
    URL.revokeObjectURL(url);
  }
}
