// With telemetry off, promptfoo still reports that fact to its makers. This keeps it on the machine.
const fetch = globalThis.fetch;
globalThis.fetch = (target, options) =>
  new URL(target.url ?? target).hostname === "127.0.0.1"
    ? fetch(target, options)
    : Promise.reject(new Error("The benchmark stays on loopback."));
