#!/usr/bin/env node
// Carries a page's feed to the Mouthpiece monitor, because a browser cannot send UDP.
// Usage: mouthpiece-relay [--port 9471] [--monitor-port 9470]

import { createSocket } from "node:dgram";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { parseArgs } from "node:util";

const LOOPBACK = "127.0.0.1";
const MAX_BODY_BYTES = 16 << 20;
// Any site that the browser has open could post here, so only pages from this computer are taken.
const LOCAL_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

const { values } = parseArgs({
  options: { port: { type: "string", default: "9471" }, "monitor-port": { type: "string", default: "9470" } },
});
const monitorPort = Number(values["monitor-port"]);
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
server.listen(Number(values.port), LOOPBACK, () => {
  console.log(`Relaying from port ${server.address().port} to the monitor on port ${monitorPort}.`);
});
