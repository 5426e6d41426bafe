/** Starts Pyodide in a worker, from the files that site.json lists. */

import { SnapshotStore } from "./snapshot.js";
import { gunzip, importGzipped, readStoredZip } from "./unpack.js";
import { mayBeIOS, withoutWasmGc } from "./wasm-gc.js";

/**
 * @typedef {object} Runtime Every file is gzipped.
 * @property {SiteFile} loader Pyodide's JavaScript API.
 * @property {SiteFile} module Emscripten's glue.
 * @property {SiteFile} wasm The interpreter.
 * @property {SiteFile} delaunator
 * @property {SiteFile} stdlib A zip of bytecode.
 * @property {SiteFile[]} packages Zips to unpack into site-packages.
 * @property {import("pyodide").LockfileInfo} info
 * @typedef {{runtime: Runtime, wheels: SiteFile[]}} Python
 * @typedef {"tiff" | "heif" | "zip" | "models" | "template" | `pdfjs${string}`} ToolName
 * @typedef {Python & {tools: Record<ToolName, SiteFile>}} StudioPython
 * @typedef {import("pyodide").PyodideAPI} Pyodide
 * @typedef {(file: SiteFile) => Promise<Uint8Array>} Download
 * @typedef {import("./snapshot.js").Snapshot} Snapshot
 * @typedef {Awaited<ReturnType<typeof loadRuntimeParts>>} RuntimeParts
 */

/** Run before a snapshot is taken, since importing is most of a start. */
const SNAPSHOT_IMPORTS = "import paragraph_py.browser.engine, paragraph_py.browser.registry";
/** A WebAssembly module with nothing in it. */
const EMPTY_WASM = new Blob(["\0asm\x01\0\0\0"], { type: "application/wasm" });

/**
 * Return all the files that `startRuntime` downloads.
 * @param {Python} manifest
 * @returns {SiteFile[]}
 */
export function runtimeFiles({ runtime, wheels }) {
  const { wasm, loader, module, stdlib, delaunator, packages } = runtime;
  return [wasm, loader, module, stdlib, delaunator, ...packages, ...wheels];
}

/**
 * Start Pyodide, with the engine importable and the site's wheels installed.
 * @param {Python} manifest
 * @param {string | URL} baseUrl The site's address.
 * @param {Download} download Called once for each file; nothing is fetched in any other way.
 * @returns {Promise<{pyodide: Pyodide, delaunator: (xy: Float64Array) => Uint32Array}>}
 */
export async function startRuntime(manifest, baseUrl, download) {
  const { runtime, wheels } = manifest;
  // A wheel may load libraries and hold JavaScript objects, which a snapshot would lack.
  const canSnapshot = isSecureContext && !wheels.length;
  const snapshots = canSnapshot ? new SnapshotStore(baseUrl, runtimeFiles(manifest)) : null;
  const [parts, { default: Delaunator }, wheelContents, snapshot] = await Promise.all([
    loadRuntimeParts(runtime, download),
    importGzipped(download(runtime.delaunator)),
    Promise.all(wheels.map((file) => download(file))),
    snapshots?.load(),
  ]);
  let python = snapshot && (await startPyodide(parts, baseUrl, snapshot).catch(() => null));
  if (!python) {
    const { pyodide, layout } = (python = await startPyodide(parts, baseUrl, snapshots && "make"));
    if (snapshots) {
      pyodide.runPython(SNAPSHOT_IMPORTS);
      void snapshots.save({ memory: usedMemory(pyodide), layout });
    }
    if (wheels.length) await installWheels(pyodide, wheels, wheelContents);
  }
  return { pyodide: python.pyodide, delaunator: triangulator(Delaunator) };
}

/**
 * Return a snapshot of the memory, without its unused end.
 * @param {any} pyodide
 * @returns {Snapshot["memory"]}
 */
function usedMemory(pyodide) {
  const unused = pyodide._module.HEAP8.length - pyodide._module._sbrk(0);
  const whole = pyodide.makeMemorySnapshot();
  return whole.subarray(0, whole.length - unused);
}

/**
 * Wrap Delaunator. This is a separate function, as a closure would keep all of `startRuntime`'s
 * buffers alive.
 * @param {new (xy: Float64Array) => {triangles: Uint32Array}} Delaunator
 * @returns {(xy: Float64Array) => Uint32Array}
 */
function triangulator(Delaunator) {
  return (xy) => new Delaunator(xy).triangles;
}

/**
 * Download and decompress the runtime's files, and compile the interpreter, all in parallel.
 * @param {Runtime} runtime
 * @param {Download} download
 */
async function loadRuntimeParts(runtime, download) {
  const adapt = mayBeIOS() ? withoutWasmGc : undefined;
  const [wasm, { loadPyodide }, { default: createModule }, stdlib, packages] = await Promise.all([
    gunzip(download(runtime.wasm)).then((bytes) => WebAssembly.compile(bytes)),
    importGzipped(download(runtime.loader), adapt),
    importGzipped(download(runtime.module), adapt),
    gunzip(download(runtime.stdlib)).then((bytes) => new Blob([bytes])),
    Promise.all(runtime.packages.map((file) => gunzip(download(file)))),
  ]);
  return { wasm, loadPyodide, createModule, stdlib, packages, info: runtime.info };
}

/**
 * Unpack zips into a folder, and return the paths of the compiled libraries among their files.
 * @param {any} files Emscripten's FS
 * @param {string} folder
 * @param {ArrayBuffer[]} zips
 * @returns {string[]}
 */
function unpackPackages(files, folder, zips) {
  const paths = [];
  for (const [name, content] of zips.flatMap((zip) => [...readStoredZip(zip)])) {
    const path = `${folder}/${name}`;
    files.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    files.writeFile(path, content, { canOwn: true });
    paths.push(path);
  }
  return paths.filter((path) => path.endsWith(".so"));
}

/**
 * Load compiled libraries, such as numpy's, before Python starts. Pyodide's snapshots do not cover
 * them, but loaded now they get the same addresses each time, so a snapshot's pointers stay valid.
 * @param {any} module Emscripten's
 * @param {string[]} libraries
 * @returns {string} A string that changes if any library's address does.
 */
function preloadLibraries(module, libraries) {
  const layout = libraries.map((path) => {
    module.loadDynamicLibrary(path, { global: false, nodelete: true });
    return [module._sbrk(0), module._malloc(1), module.wasmTable.length];
  });
  return layout.join();
}

/**
 * Make Pyodide use the interpreter that was compiled while the other files downloaded. It has no
 * option for that. So it loads an empty module, adding its imports, and ours is instantiated with
 * those imports.
 * @param {any} settings Emscripten's
 * @param {WebAssembly.Module} wasm
 * @returns {Promise<never>} Rejects if that fails, which Pyodide would only log.
 */
function useCompiledWasm(settings, wasm) {
  const { instantiateWasm } = settings;
  return new Promise((_, reject) => {
    /** @type {(imports: WebAssembly.Imports, use: (...made: unknown[]) => void) => unknown} */
    const instantiate = (imports, use) =>
      instantiateWasm(imports, () =>
        WebAssembly.instantiate(wasm, imports)
          .then((instance) => use(instance, wasm))
          .catch(reject),
      );
    settings.instantiateWasm = instantiate;
  });
}

/**
 * Start the interpreter with the packages unpacked, from a snapshot if one is given.
 *
 * @param {RuntimeParts} parts
 * @param {string | URL} baseUrl
 * @param {Snapshot | "make" | null} snapshot One to start from, or "make" if one will be taken.
 * @returns {Promise<{pyodide: Pyodide, layout: string}>}
 */
async function startPyodide(parts, baseUrl, snapshot) {
  const saved = snapshot === "make" ? null : snapshot;
  /** @type {string[]} */
  let libraries = [];
  let layout = "";
  /** @param {any} settings Emscripten's, which become the module itself. */
  async function createPyodideModule(settings) {
    settings.onRuntimeInitialized = () =>
      snapshot && (layout = preloadLibraries(settings, libraries));
    const failure = useCompiledWasm(settings, parts.wasm);
    const module = await Promise.race([parts.createModule(settings), failure]);
    if (saved && !(layout === saved.layout && (await saved.filled))) {
      throw new Error("The snapshot does not fit, or is damaged.");
    }
    if (saved) module.growMemory(saved.memory.length);
    return module;
  }
  const [wasmUrl, stdLibURL] = [EMPTY_WASM, parts.stdlib].map((blob) => URL.createObjectURL(blob));
  try {
    /** @type {typeof import("pyodide").loadPyodide} */
    const loadPyodide = parts.loadPyodide;
    const pyodide = await loadPyodide({
      // Pyodide appends its interpreter's file name to this address. After "#", it is ignored.
      indexURL: `${wasmUrl}#`,
      stdLibURL,
      createPyodideModule,
      async fsInit(files, { sitePackages }) {
        libraries = unpackPackages(files, sitePackages, parts.packages);
      },
      // With these two, Pyodide knows of no package and no CDN to fetch one from.
      lockFileContents: { info: parts.info, packages: {} },
      packageBaseUrl: String(baseUrl),
      _makeSnapshot: snapshot === "make",
      _loadSnapshot: saved?.memory,
    });
    // Pyodide keeps its options for ever. Transferring the buffer detaches it, which frees it.
    if (saved) structuredClone(null, { transfer: [saved.memory.buffer] });
    return { pyodide, layout };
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
