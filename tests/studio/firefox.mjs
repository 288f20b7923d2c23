// Opens the studio in Firefox, starts Carrion Call, makes a choice, and prints the log.

import { createRequire } from "node:module";
import process from "node:process";

const puppeteer = createRequire(new URL("../../editors/studio/", import.meta.url))("puppeteer-core");
const [executablePath, address] = process.argv.slice(2);
const browser = await puppeteer.launch({ browser: "firefox", executablePath });
try {
  const page = await browser.newPage();
  page.setDefaultTimeout(150_000);
  await page.goto(address);
  await page.locator("#games .tile").click();
  const table = await (await page.waitForSelector("#table:not([hidden])")).contentFrame();
  await table.waitForSelector("button.choice");
  await table.evaluate('document.querySelector("button.choice").click()');
  await table.waitForFunction('document.querySelector("#log").textContent.includes("Player 1 plays")');
  console.log(await table.evaluate('document.querySelector("#log").textContent'));
} finally {
  await browser.close();
}
