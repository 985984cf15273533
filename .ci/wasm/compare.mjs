// usage: NATIVE_PROGRAM | node compare.mjs MODULE.wasm
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";

const bytes = readFileSync(process.argv[2]);
const { exports } = (await WebAssembly.instantiate(bytes)).instance;
const start = exports.lesson_json();
const memory = new Uint8Array(exports.memory.buffer, start);
const found = JSON.parse(new TextDecoder().decode(memory.subarray(0, memory.indexOf(0))));

// The two maths libraries may round the last bit of a 32-bit float differently.
let numbers = 0;
let largest = 0;
function compare(found, native, path) {
  if (typeof native === "number") {
    const gap = Math.abs(found - native);
    assert.ok(gap <= 1e-5, `${path}: ${found} is not ${native}`);
    [numbers, largest] = [numbers + 1, Math.max(largest, gap)];
  } else if (native !== null && typeof native === "object") {
    assert.deepEqual(Object.keys(found), Object.keys(native), path);
    for (const key in native) compare(found[key], native[key], `${path}.${key}`);
  } else {
    assert.equal(found, native, path);
  }
}
compare(found, await json(process.stdin), "lesson");
console.log(`${numbers} numbers are within ${largest} of the native ones`);
console.log(`the module has ${bytes.length} bytes, and ${gzipSync(bytes).length} with gzip`);
