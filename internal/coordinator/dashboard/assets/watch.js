// Keeping up with a route of the API while the tab that shows it is open.

import { link, request } from "./link.js";

const PAUSE_MS = 1000;
const LINK_SHARE = 0.2; // the most of a slow link's time that it takes from the frames

/** Whether a request failed on its way. The browser's own words for that, such as "signal timed out", tell a reader little. */
export const isUnanswered = (error) => error instanceof DOMException || error instanceof TypeError;

const explain = (error) => (isUnanswered(error) ? "the robot did not answer." : error.message);

/**
 * Returns {poll, refresh}. Poll asks for routeOf() if it is time to, and calls onReply with the reply,
 * or with null and an error's text. Refresh asks at once, and forgets what was asked before.
 */
export function watch(routeOf, onReply) {
  let dueAt = 0;
  let latest = 0;
  const poll = async () => {
    const began = performance.now();
    if (began < dueAt || link.state !== "live") return;
    dueAt = Infinity;
    const own = ++latest;
    const outcome = await request("GET", routeOf()).then((reply) => [reply, ""], (error) => [null, explain(error)]);
    if (own !== latest) return;
    dueAt = began + Math.max(PAUSE_MS, (performance.now() - began) / LINK_SHARE);
    onReply(...outcome);
  };
  const refresh = () => {
    latest++;
    dueAt = 0;
    return poll();
  };
  return { poll, refresh };
}
