/**
 * Keeps Pyodide from WebAssembly's garbage collection, which hangs or crashes the tab on iOS 18
 * (WebKit bug 293113).
 *
 * Pyodide's scripts each hold one small module that uses it, and turn to JavaScript if that fails
 * to compile. tests/browser/test_wasm_gc.py fails if a new Pyodide comes to it in any other way.
 */

/** A string that holds a WebAssembly module, in base 64 or in hexadecimal. */
const EMBEDDED_MODULE = /"(AGFzbQ|0061736d)[\w+/=]*"/g;

/** In a worker, an iPad says that it is a Mac. So Macs go without too. */
export function mayBeIOS() {
  return /iPhone|iPad|iPod|Mac/.test(`${navigator.platform} ${navigator.userAgent}`);
}

/** @param {ArrayBuffer} script one of Pyodide's */
export function withoutWasmGc(script) {
  return new TextDecoder().decode(script).replace(EMBEDDED_MODULE, '""');
}
