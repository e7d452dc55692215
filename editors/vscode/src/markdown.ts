import MarkdownIt from "markdown-it";

/** The one command that a link in the explanation can run. It takes a file's URI and a line. */
export const openCommand = "agentfl.openLink";

/**
 * Renders the server's Markdown with no HTML, no images and no links but those to local files.
 * The server escapes foreign text already; this holds even where it does not.
 */
export function render(markdown: string): string {
  const parser = new MarkdownIt({ html: false, linkify: false }).disable(["image", "autolink"]);
  parser.normalizeLink = (link) => {
    const match = /^(file:\/\/[^#]+)(?:#L?(\d+).*)?$/.exec(link);
    if (!match) return "";
    const args = JSON.stringify([match[1], Number(match[2] ?? 1)]);
    // VS Code decodes the arguments twice, which would turn a "%23" in a path into a "#".
    return `command:${openCommand}?${encodeURIComponent(args.replaceAll("%", "\\u0025"))}`;
  };
  parser.validateLink = (link) => link !== "";
  return parser.render(markdown);
}
