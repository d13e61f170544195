export async function shoot(page, name) {
  await page.mouse.move(0, 0);
  await page.evaluate(() => document.fonts.ready.then(() => document.activeElement?.blur()));
  // The canvas fits itself to its pane a moment after it appears.
  await page.waitForTimeout(600);
  await page.screenshot({ path: `docs/images/${name}.png` });
}
