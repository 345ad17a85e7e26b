// Values that outlive a reload, such as drafts. Each browser tab has its own, unless they are shared.

/**
 * @template Value
 * @typedef {{get: (key: string) => Value | undefined, set: (key: string, value: Value | undefined) => void}} Stored
 */

/** The version of the stored values' shapes. */
const version = 1;

/** @template Value @param {string} kind @returns {Stored<Value>} */
export function stored(kind, { shared = false } = {}) {
  const storage = () => (shared ? localStorage : sessionStorage);
  /** Where the browser's storage is full or forbidden, values last as long as the page. @type {Map<string, Value | undefined>} */
  const memory = new Map();
  const nameOf = (/** @type {string} */ key) => `${version} ${kind} ${key}`;
  return {
    get(key) {
      try {
        return memory.has(key) ? memory.get(key) : (JSON.parse(storage().getItem(nameOf(key)) ?? "null") ?? undefined);
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      memory.set(key, value);
      try {
        if (value === undefined) storage().removeItem(nameOf(key));
        else storage().setItem(nameOf(key), JSON.stringify(value));
      } catch {
        // It is in memory.
      }
    },
  };
}
