// The secret, which is as good as a shell. It moves from the address bar to this origin's storage,
// which a server on another port of the same host cannot read.

const given = new URLSearchParams(location.search).get("secret");
if (given) history.replaceState(null, "", `/${location.hash}`);
try {
  if (given) localStorage.setItem("secret", given);
} catch {
  // The browser allows no storage, so the page works until it is loaded again.
}

/** It is read each time, since another tab may have been opened with a newer one. */
export function secret() {
  try {
    return localStorage.getItem("secret") ?? given ?? "none";
  } catch {
    return given ?? "none";
  }
}

/** Fetches with the secret. @param {string} path @param {RequestInit} options */
export function request(path, options) {
  return fetch(path, { ...options, headers: { Authorization: `Bearer ${secret()}` } });
}
