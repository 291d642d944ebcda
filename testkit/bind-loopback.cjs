// Preloaded into a host that is configured to listen on every interface, so that it stays on loopback.
const { Server } = require('node:net');

const { listen } = Server.prototype;
Server.prototype.listen = function (...args) {
  return listen.apply(
    this,
    args.map((arg) => (arg === '0.0.0.0' ? '127.0.0.1' : arg)),
  );
};
