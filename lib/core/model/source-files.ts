export const GENERATED_PATH =
  /(^|\/)(dist|build|vendor|generated|__generated__|__snapshots__|third_party)\/|\.(min\.(js|css)|map|snap|svg|pb\.go|generated\.\w+)$|_pb2(_grpc)?\.py$/i;

const CODE =
  /\.([cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|groovy|gradle|cs|fs|rb|php|swift|mm?|[ch](c|h|pp|xx)?|zig|dart|exs?|erl|hs|lua|pl|r|sql|(ba|z)?sh|ps1|tf)$/i;

/** Code that a person or a child writes. A review that has not seen all of it is no approval. */
export const isSourceFile = (path: string): boolean =>
  CODE.test(path) && !GENERATED_PATH.test(path);
