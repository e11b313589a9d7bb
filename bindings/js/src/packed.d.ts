/** `build.js` writes each beside the bundles: a module, gzipped, in Base64. */
declare module "*.wasm.js" {
  const packed: string;
  export default packed;
}
