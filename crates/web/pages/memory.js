// Choices that this browser remembers. Where it refuses to, they last for the visit.

/** @type {Map<string, string>} */
const visit = new Map();

/**
 * @param {string} key
 * @returns {string | null}
 */
export function recall(key) {
  try {
    return visit.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {string} value
 * @returns {void}
 */
export function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    visit.set(key, value);
  }
}
