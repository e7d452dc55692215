import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { onPath, repository, run, write } from "./workbench.ts";

/** A copy of examples/shop or another project, with a Maven that stays offline and notes its calls. */
export class Shop {
  readonly root: string;
  readonly env: NodeJS.ProcessEnv;
  readonly #calls: string;

  constructor(home: string, project = "examples/shop") {
    this.root = path.join(home, path.basename(project));
    fs.cpSync(path.join(repository, project), this.root, {
      recursive: true,
      filter: (source) => path.basename(source) !== "target",
    });
    this.#calls = path.join(home, "mvn-calls");
    write(this.#calls, "");
    const shim = `#!/bin/sh\necho "$*" >>'${this.#calls}'\nexec '${onPath("mvn")}' --offline "$@"\n`;
    write(path.join(home, "bin", "mvn"), shim, 0o755);
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(AGENTFL|OPENAI|VSCODE|NODE_TEST)_/.test(name),
    );
    this.env = {
      ...Object.fromEntries(inherited),
      PATH: [path.join(home, "bin"), process.env.PATH].join(path.delimiter),
      AGENTFL_CACHE_DIR: path.join(home, "agentfl-cache"),
      AGENTFL_CONFIG_DIR: path.join(home, "agentfl-config"),
      MAVEN_OPTS: "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    };
  }

  /** The arguments of each call of Maven so far, ours and the server's. */
  get mavenCalls(): string[] {
    return fs.readFileSync(this.#calls, "utf8").split("\n").filter(Boolean);
  }

  /** Runs `mvn test` as a user would in a terminal, and returns how many of the tests failed. */
  async mavenTest(): Promise<number> {
    const { stdout } = await run("mvn", ["--batch-mode", "test"], {
      cwd: this.root,
      env: this.env,
    }).catch((error: unknown) => error as { stdout: string });
    const failures = /Tests run: \d+, Failures: (\d+), Errors: 0, Skipped: 0$/m.exec(stdout)?.[1];
    assert.ok(failures, stdout);
    return Number(failures);
  }

  /** Replaces the reports with one of failures that have nothing in common. */
  failInManyPlaces(count: number): void {
    let cases = "";
    for (let n = 0; n < count; n++) {
      const source = `package shop;\nclass Part${n} {\n  int size() { throw new Error(); }\n}\n`;
      write(path.join(this.root, "src", "main", "java", "shop", `Part${n}.java`), source);
      cases +=
        `<testcase classname="shop.Part${n}Test" name="hasSize"><error>java.lang.Error\n` +
        `\tat shop.Part${n}.size(Part${n}.java:3)</error></testcase>`;
    }
    this.replaceReports(cases);
  }

  /** Replaces the reports with one of these testcase elements. */
  replaceReports(cases: string): void {
    const reports = path.join(this.root, "target", "surefire-reports");
    fs.rmSync(reports, { recursive: true });
    write(path.join(reports, "TEST-written.xml"), `<testsuite>${cases}</testsuite>`);
  }

  async git(...args: string[]): Promise<void> {
    const user = ["user.name=test", "user.email=test@localhost", "commit.gpgSign=false"];
    await run("git", [...user.flatMap((setting) => ["-c", setting]), ...args], { cwd: this.root });
  }

  read(file: string): string {
    return fs.readFileSync(path.join(this.root, file), "utf8");
  }

  edit(file: string, old: string, replacement: string): void {
    const text = this.read(file);
    assert.ok(text.includes(old), `${file} does not hold ${old}`);
    write(path.join(this.root, file), text.split(old).join(replacement));
  }
}
