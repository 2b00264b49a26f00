// The files that git LFS holds. They are read from its local store, and never fetched.
import { posix } from 'node:path';
import binaryExtensions from 'binary-extensions';

export const LONGEST_POINTER = 200;
const POINTER = /^version https:\/\/git-lfs\S+\noid sha256:([\da-f]{64})\n/;
/** Models, tables and assets that the list lacks. */
const ALSO_BINARY =
  /^(?:arrow|avif|blend|ckpt|exr|fbx|feather|gguf|glb|h5|hdf5|hdr|heic|joblib|keras|mat|nc|np[yz]|onnx|parquet|pb|pickle|pkl|pth?|safetensors|tflite|tfrecord|uasset|umap|zst)$/;
/** The list has these, but they are often text. */
const OFTEN_TEXT = /^(?:bak|dat|dot|dts|key|m3u|mht|pot|rtf|shar|snap)$/;

/** LFS marks all its files `-text`, so only the name tells. */
export function mayBeText(path: string): boolean {
  const extension = posix.extname(path).slice(1).toLowerCase();
  return OFTEN_TEXT.test(extension) || !(binaryExtensions.includes(extension) || ALSO_BINARY.test(extension));
}

/** The id of the object that these bytes point to, if they are a pointer. */
export function pointedTo(bytes: Uint8Array): string | undefined {
  return POINTER.exec(Buffer.from(bytes.subarray(0, LONGEST_POINTER)).toString('latin1'))?.[1];
}
