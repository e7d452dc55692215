// Test names, messages and a model's words must stay text in each of VS Code's small markups.

/** Spells out control characters and direction overrides, on one line of bounded length. */
export function line(text: string, limit = 300): string {
  const characters = Array.from(
    text
      .replace(/[\t\n\r ]+/g, " ")
      .trim()
      .replace(
        /[\p{Cc}\p{Bidi_Control}]/gu,
        (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
      ),
  );
  return characters.length > limit
    ? `${characters.slice(0, limit - 1).join("")}…`
    : characters.join("");
}

/** For notifications, which make `[a](command:b)` a live link. */
export function withoutLinks(text: string): string {
  return line(text, 1000).replaceAll("](", "] (");
}

/** For the status bar, which draws `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return line(text).replace(/\$\([\w-]+(~\w+)?\)/g, "\\$&");
}

export function count(n: number, noun: string): string {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/** Turns the server's column, in UTF-8 bytes from 1, into VS Code's, in UTF-16 units from 0. */
export function character(lineText: string, column: number): number {
  return Buffer.from(lineText).toString("utf8", 0, Math.max(column - 1, 0)).length;
}

/** Writes a confidence as the command line does. */
export function percent(share: number): string {
  if (share < 0.005) return "<1%";
  return share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}
