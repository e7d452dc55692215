// Builds dist/agentfl-PLATFORM.vsix at the top of the repository, with the server inside.
// It needs Node.js, Go with a C compiler, a JDK and Maven. scripts/release gives it the options.
import { execFileSync, execSync } from "node:child_process";
import * as fs from "node:fs";
import * as path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const extension = fileURLToPath(new URL("..", import.meta.url));
const repository = path.join(extension, "..", "..");
const dist = path.join(extension, "dist");
const { values: options } = parseArgs({
  options: {
    target: { type: "string", default: `${process.platform}-${process.arch}` },
    // A folder that holds the target's server, already built, and its licences.
    server: { type: "string" },
    version: { type: "string" },
    out: { type: "string" },
  },
});
const { target } = options;
const server = "./cmd/agentfl-lsp";

/** @param {string[]} args */
function go(...args) {
  return execFileSync("go", args, {
    cwd: repository,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
}

/** Builds the server, and returns the folders of the modules in it. */
function buildServer() {
  const name = target.startsWith("win32-") ? "agentfl-lsp.exe" : "agentfl-lsp";
  if (options.server) {
    for (const part of [name, "licences"]) {
      fs.cpSync(path.join(options.server, part), path.join(dist, part), { recursive: true });
    }
    return [];
  }
  // What scripts/package-agent does, without needing bash.
  go("run", "./localizer/internal/trace/pack", "localizer/internal/trace/agent.jar");
  go("build", "-tags=packaged", "-ldflags=-s -w", "-o", path.join(dist, name), server);
  const format = "{{with .Module}}{{if not .Main}}{{.Dir}}{{end}}{{end}}";
  return go("list", "-deps", "-f", format, server).split(/\r?\n/).filter(Boolean);
}

/** Bundles the extension, and returns the folders of the packages in it. */
async function bundle() {
  const { build } = await import("esbuild");
  const { metafile } = await build({
    absWorkingDir: extension,
    entryPoints: ["src/extension.ts"],
    outfile: path.join(dist, "extension.cjs"),
    bundle: true,
    minify: true,
    metafile: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
  });
  return Object.keys(metafile.inputs)
    .flatMap((input) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? [])
    .map((folder) => path.join(extension, folder));
}

/**
 * Gathers the licences that must travel with the bundled code.
 * @param {string[]} folders
 */
function writeNotices(folders) {
  const notices = [...new Set(folders)].sort().flatMap((folder) =>
    fs
      .readdirSync(folder, { withFileTypes: true })
      .filter((file) => file.isFile() && /^(licen[cs]e|copying|notice)/i.test(file.name))
      .map((file) => fs.readFileSync(path.join(folder, file.name), "utf8"))
      .map((text) => `==== ${path.basename(folder)}\n\n${text}`),
  );
  fs.writeFileSync(path.join(dist, "NOTICES.txt"), notices.join("\n"));
  fs.copyFileSync(path.join(repository, "LICENSE"), path.join(dist, "LICENSE.txt"));
}

if (!fs.existsSync(path.join(extension, "node_modules"))) {
  execSync("npm ci", { cwd: extension, stdio: "inherit" });
}
fs.rmSync(dist, { recursive: true, force: true });
for (const part of ["pom.xml", "src"]) {
  const example = path.join(repository, "examples", "shop", part);
  fs.cpSync(example, path.join(dist, "shop", part), { recursive: true });
}
writeNotices([...buildServer(), ...(await bundle())]);

const packagePath = options.out ?? path.join(repository, "dist", `agentfl-${target}.vsix`);
fs.mkdirSync(path.dirname(packagePath), { recursive: true });
const { createVSIX } = await import("@vscode/vsce");
await createVSIX({
  cwd: extension,
  packagePath,
  target,
  ...(options.version && { version: options.version, updatePackageJson: false }),
  dependencies: false,
  skipLicense: true,
  allowMissingRepository: true,
});
