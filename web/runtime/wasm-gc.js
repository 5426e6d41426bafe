/**
 * Stops Pyodide from using WebAssembly's garbage collection, which hangs or crashes the tab on iOS
 * 18 (WebKit bug 293113).
 *
 * Each of Pyodide's scripts embeds one small module that uses it, and falls back on JavaScript if
 * that fails to compile. tests/browser/test_wasm_gc.py fails if a new Pyodide uses it in any other
 * way.
 */

/** A string that holds a WebAssembly module, in base 64 or in hexadecimal. */
const EMBEDDED_MODULE = /"(AGFzbQ|0061736d)[\w+/=]*"/g;

/** In a worker, an iPad identifies itself as a Mac, so this is true on Macs too. */
export function mayBeIOS() {
  return /iPhone|iPad|iPod|Mac/.test(`${navigator.platform} ${navigator.userAgent}`);
}

/**
 * Return one of Pyodide's scripts with its embedded modules emptied.
 * @param {ArrayBuffer} script
 */
export function withoutWasmGc(script) {
  return new TextDecoder().decode(script).replace(EMBEDDED_MODULE, '""');
}
