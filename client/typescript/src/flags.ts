type Value = boolean | number | string | readonly string[] | Readonly<Record<string, string>> | undefined;

/** Writes options as the command line takes them. What is undefined or false is left out, and a collection is repeated. */
export function flags(options: Record<string, Value>): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined || typeof value === "boolean") {
      return value ? [`--${name}`] : [];
    }
    if (typeof value !== "object") {
      return [`--${name}=${value}`];
    }
    const items = Array.isArray(value) ? value : Object.entries(value).map((pair) => pair.join("="));
    return items.map((item) => `--${name}=${item}`);
  });
}

/** Aborting a call withdraws it, and leaves running what it has started. */
export interface Abortable {
  signal?: AbortSignal | undefined;
}

export interface Timed extends Abortable {
  /** In seconds, as on the command line. */
  timeout?: number;
}
