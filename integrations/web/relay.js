#!/usr/bin/env node
// Carries a page's feed to the Mouthpiece monitor, because a browser cannot send UDP.

import { createSocket } from "node:dgram";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";

const USAGE = "Usage: mouthpiece-relay [--port 9471] [--monitor-port 9470]";
const LOOPBACK = "127.0.0.1";
const MAX_BODY_BYTES = 16 << 20;
// Any site that the browser has open could post here, so only pages from this computer are taken.
const LOCAL_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

function readOptions() {
  const { values } = parseArgs({
    options: {
      port: { type: "string", default: "9471" },
      "monitor-port": { type: "string", default: "9470" },
      help: { type: "boolean", short: "h" },
    },
  });
  const portOf = (name, lowest) => {
    const port = Number(values[name]);
    if (Number.isInteger(port) && port >= lowest && port <= 65535) return port;
    throw new Error(`--${name} must be a number from ${lowest} to 65535`);
  };
  return { port: portOf("port", 0), monitorPort: portOf("monitor-port", 1), help: values.help };
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`mouthpiece-relay: ${error.message}\n${USAGE}`);
  process.exit(2);
}
if (options.help) {
  console.log(USAGE);
  process.exit(0);
}
const { port, monitorPort } = options;
const socket = createSocket("udp4").bind(0, LOOPBACK);

const server = createServer(async (request, response) => {
  if (!LOCAL_ORIGIN.test(request.headers.origin ?? "") || !(Number(request.headers["content-length"]) <= MAX_BODY_BYTES)) {
    return response.writeHead(403).end();
  }
  // Each packet follows its length, in two bytes.
  const body = await buffer(request).catch(() => Buffer.alloc(0));
  for (let at = 0; at + 2 <= body.length; at += 2 + body.readUInt16LE(at)) {
    socket.send(body.subarray(at + 2, at + 2 + body.readUInt16LE(at)), monitorPort, LOOPBACK, () => {});
  }
  response.writeHead(204).end();
});
server.on("error", (error) => {
  console.error(`mouthpiece-relay: ${error.message}`);
  process.exit(1);
});
server.listen(port, LOOPBACK, () => {
  console.log(`Relaying from port ${server.address().port} to the monitor on port ${monitorPort}.`);
});
