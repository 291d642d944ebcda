// lib/adapters/sandbox/sealing/relay.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { constants } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

// lib/adapters/sandbox/sealing/protocol.ts
var CONTROL_SOCKET = "control";
var TUNNEL_SOCKET = "tunnel";
var ADDRESS_BYTES = 64;

// lib/adapters/sandbox/sealing/splice.ts
function splice(one, other) {
  one.on("error", () => other.destroy()).pipe(other);
  other.on("error", () => one.destroy()).pipe(one);
}

// lib/adapters/sandbox/sealing/relay.ts
var REPORT_MS = 200;
var LOOK_AT_PORTS_MS = 3e4;
var [folder = "", nodeOptions, program = "", ...args] = process.argv.slice(2);
process.title = "sisyphus-relay";
var control = connect(join(folder, CONTROL_SOCKET));
var servers = /* @__PURE__ */ new Map();
var [used, privileged] = [/* @__PURE__ */ new Set(), /* @__PURE__ */ new Set()];
async function listen(key, address) {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const tunnel = connect({ path: join(folder, TUNNEL_SOCKET), allowHalfOpen: true });
    tunnel.write(key.padEnd(ADDRESS_BYTES));
    splice(client, tunnel);
  });
  servers.set(key, server);
  await once(server.listen(address), "listening").catch(({ code }) => {
    if (code === "EACCES") privileged.add(address.port);
  });
}
async function listenOnly(addresses) {
  const wanted = new Map(addresses.map((address) => [JSON.stringify(address), address]));
  for (const [key, server] of servers) {
    if (wanted.has(key)) continue;
    server.close();
    servers.delete(key);
  }
  await Promise.all([...wanted].map(([key, address]) => servers.has(key) || listen(key, address)));
}
function counters() {
  const rowsOf = (file) => readFileSync(`/proc/net/${file}`, "latin1").split("\n").map((row) => row.split(/:?\s+/));
  const all = /* @__PURE__ */ new Map();
  const rows = rowsOf("snmp");
  for (let at = 0; at < rows.length; at += 2) {
    const [protocol, ...names] = rows[at] ?? [];
    for (const [index, name] of names.entries())
      all.set(protocol + name, Number(rows[at + 1]?.[index + 1]));
  }
  if (existsSync("/proc/net/snmp6"))
    for (const [name = "", value] of rowsOf("snmp6")) all.set(name, Number(value));
  return all;
}
function lookAtPorts() {
  for (const table of ["/proc/net/tcp", "/proc/net/tcp6"].filter((path) => existsSync(path)))
    for (const [port] of readFileSync(table, "latin1").matchAll(/(?<= \w{8,32}:)\w{4}(?= )/g))
      used.add(Number(`0x${port}`));
}
function report(hasEnded = false) {
  const counted = counters();
  const isAny = (...names) => names.some((name) => counted.get(name));
  const wasRefused = isAny("TcpAttemptFails");
  if (hasEnded && wasRefused) lookAtPorts();
  const now = {
    // A resolver on loopback is asked over UDP, which is not relayed.
    needsNetwork: isAny("IpOutNoRoutes", "Ip6OutNoRoutes", "UdpNoPorts", "Udp6NoPorts"),
    wasRefused,
    used: hasEnded ? [...used] : [],
    privileged: [...privileged]
  };
  return `${JSON.stringify(now)}
`;
}
function run() {
  const env = { ...process.env, NODE_OPTIONS: nodeOptions || void 0 };
  spawn(program, args, { env, stdio: "inherit", windowsHide: true }).on(
    "exit",
    (code, signal) => control.end(report(true), () => process.exit(signal ? 128 + constants.signals[signal] : code))
  );
  setInterval(() => control.writable && control.write(report()), REPORT_MS);
  setInterval(lookAtPorts, LOOK_AT_PORTS_MS);
}
createInterface(control).once("line", (line) => listenOnly(JSON.parse(line)).then(run)).on("line", (line) => listenOnly(JSON.parse(line)));
