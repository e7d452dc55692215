const testRunners = [
  "org.eclipse.jdt.internal.junit.runner.RemoteTestRunner",
  "com.microsoft.java.test.runner.Launcher",
  "org.testng.TestNG",
  "org.junit.runner.JUnitCore",
  "org.junit.platform.console.ConsoleLauncher",
];

/** Tells a launch of tests from that of an application, which the tracer would only slow down. */
export function startsTests({ request, mainClass }: Record<string, unknown>): boolean {
  // A main class may come after its module's name.
  const name = typeof mainClass === "string" ? mainClass.replace(/.*\//, "") : "";
  return request === "launch" && testRunners.includes(name);
}

/** Adds an option to the Java debugger's `vmArgs`, which is a list, a command line or nothing. */
export function withOption(vmArgs: unknown, option: string, platform = process.platform): unknown {
  if (typeof vmArgs === "string") {
    // The debugger splits the line as the platform does, and on Windows a backslash is plain.
    const quoted = `"${platform === "win32" ? option : option.replace(/["\\]/g, "\\$&")}"`;
    return vmArgs.includes(option) ? vmArgs : `${vmArgs} ${quoted}`;
  }
  const list: unknown[] = Array.isArray(vmArgs) ? vmArgs : [];
  return list.includes(option) ? list : [...list, option];
}
