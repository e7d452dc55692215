import assert from "node:assert/strict";
import { test } from "node:test";
import { character, line, percent, withoutIcons, withoutLinks } from "../src/text.ts";

test("foreign text stays text", () => {
  const cases: [string, string][] = [
    [line(" expected:\r\n\t<1>  "), "expected: <1>"],
    [line("\x1b[31mred\u202e"), "\\u001b[31mred\\u202e"],
    [line("😀😀😀😀", 3), "😀😀…"],
    [line("😀😀😀", 3), "😀😀😀"],
    [withoutLinks("[a](command:b) [c](file:///d)"), "[a] (command:b) [c] (file:///d)"],
    [withoutIcons("$(bug) $(sync~spin) $(a b) A$B"), "\\$(bug) \\$(sync~spin) $(a b) A$B"],
  ];
  for (const [actual, expected] of cases) assert.equal(actual, expected);
});

test("byte columns become UTF-16 positions", () => {
  for (const before of ["", "\tint ", "/* é */ int ", "/* 😀€ */ int "]) {
    assert.equal(character(`${before}total() {`, Buffer.byteLength(before) + 1), before.length);
  }
  assert.equal(character("ab", 99), 2);
});

test("a confidence reads as on the command line", () => {
  assert.deepEqual([0.004, 0.006, 0.994, 0.996].map(percent), ["<1%", "1%", "99%", ">99%"]);
});
