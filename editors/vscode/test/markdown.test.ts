import assert from "node:assert/strict";
import { test } from "node:test";
import { render } from "../src/markdown.ts";

test("markup that the server failed to escape does nothing", () => {
  for (const markdown of [
    "<img src=x onerror=alert(1)>",
    "<script>alert(1)</script>",
    "![pixel](https://example.invalid/a.png)",
    "[run](command:workbench.action.quit)",
    "[run](command:agentfl.openLink?%5B%5D)",
    "[run][1]\n\n[1]: command:workbench.action.quit",
    "<command:workbench.action.quit>",
    "[run](javascript:alert(1))",
    "https://example.invalid",
  ]) {
    assert.doesNotMatch(render(markdown), /<(?!\/?p>)/, markdown);
  }
  assert.doesNotMatch(render("![pixel](file:///a.png)"), /<img/);
});

test("a link to a file opens its line", () => {
  const cases: [string, [string, number]][] = [
    ["file:///a/B.java#L12", ["file:///a/B.java", 12]],
    ["file:///a/B.java", ["file:///a/B.java", 1]],
    ["file:///c%3A/C%23%20x/B.java#L3", ["file:///c%3A/C%23%20x/B.java", 3]],
  ];
  for (const [link, expected] of cases) {
    const query = /href="command:agentfl.openLink\?([^"]*)"/.exec(render(`[B](${link})`))?.[1];
    assert.deepEqual(JSON.parse(decodeURIComponent(decodeURIComponent(query ?? ""))), expected);
  }
});
