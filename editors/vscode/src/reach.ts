const patienceMs = 5000;

/** Says why no server answers at a base URL, or nothing if one does. It sends no key and no text. */
export async function whyUnreachable(baseUrl: string): Promise<string | undefined> {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/*$/, "/models");
  url.search = "";
  try {
    // Any status will do, since most servers want a key even for this.
    const response = await fetch(url, {
      redirect: "manual",
      signal: AbortSignal.timeout(patienceMs),
    });
    await response.body?.cancel();
    return undefined;
  } catch (error) {
    const { name, message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    if (name === "TimeoutError") return `no answer in ${patienceMs / 1000} s`;
    if (cause?.code === "ECONNREFUSED") return "the connection was refused";
    return cause?.code ?? cause?.message ?? message;
  }
}
