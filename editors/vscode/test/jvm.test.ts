import assert from "node:assert/strict";
import { test } from "node:test";
import { startsTests, withOption } from "../src/jvm.ts";

test("only launches of a test runner are traced", () => {
  const mainClass = "com.microsoft.java.test.runner.Launcher";
  assert.ok(startsTests({ request: "launch", mainClass }));
  assert.ok(startsTests({ request: "launch", mainClass: "org.testng/org.testng.TestNG" }));
  assert.ok(!startsTests({ request: "attach", mainClass }));
  assert.ok(!startsTests({ request: "launch", mainClass: "shop.Main" }));
  assert.ok(!startsTests({}));
});

test("the option joins vmArgs of any form, once", () => {
  const option = "-javaagent:C:\\Ann Lee\\agentfl.jar=1";
  assert.deepEqual(withOption(undefined, option), [option]);
  assert.deepEqual(withOption(withOption(["-ea"], option), option), ["-ea", option]);
  const line = withOption("-ea", option, "win32");
  assert.equal(withOption(line, option, "win32"), `-ea "${option}"`);
  assert.equal(
    withOption("", '-javaagent:/a "b"/c.jar', "linux"),
    ' "-javaagent:/a \\"b\\"/c.jar"',
  );
});
