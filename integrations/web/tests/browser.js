// Serves this folder to Chromium, runs one job of page.js in it, and prints each row that it gives as JSON.
// Usage: node browser.js JOB ARGUMENT... The job `demo` clicks through the demo page instead.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const [job, ...values] = process.argv.slice(2);

const server = createServer(async (request, response) => {
  const path = join(".", new URL(request.url, "http://localhost").pathname);
  const body = await readFile(path).catch(() => undefined);
  response.writeHead(body ? 200 : 404, {
    "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    // These two make performance.now() fine enough to time a frame.
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "credentialless",
  });
  response.end(body);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const site = `http://127.0.0.1:${server.address().port}`;

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: [...QUIET, "--autoplay-policy=no-user-gesture-required", "--enable-unsafe-swiftshader"],
});
try {
  const page = await browser.newPage({ viewport: { width: 760, height: 500 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => {
    console.error(error);
    process.exitCode = 1;
  });
  for (const row of await (job === "demo" ? clickThroughDemo(page) : runJob(page))) console.log(JSON.stringify(row));
} finally {
  await browser.close();
  server.close();
}

async function runJob(page) {
  const session = await browser.newBrowserCDPSession();
  await page.exposeFunction("cpuSeconds", async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  });
  await page.goto(`${site}/page.html`);
  const run = async ([job, values]) => JSON.stringify(await (await import("/page.js"))[job](...values));
  return JSON.parse(await page.evaluate(run, [job, values]));
}

async function clickThroughDemo(page) {
  await page.goto(`${site}/node_modules/mouthpiece/demo/index.html`);
  for (const button of ["Play the line", "Stream it as bare audio"]) {
    await page.getByRole("button", { name: button }).click();
    await page.waitForFunction("jaw.value > 0.25");
    await page.screenshot({ path: join(values[0], "web-talking.png") });
    await page.getByRole("button", { name: "Interrupt" }).click();
    await page.waitForFunction("jaw.value < 0.02");
  }
  return [{ status: await page.getByRole("status").textContent() }];
}
