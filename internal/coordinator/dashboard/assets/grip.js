// Following one finger, or the mouse, from the moment that it takes a handle.

/**
 * Calls take(event) when the handle is pressed. That returns null to refuse, or {move(right, down), end(lifted)}.
 * Move is given the pixels from where the handle was taken, and end is told whether the finger simply came off.
 * Returns a function that lets go, after which nothing is called until the next press.
 */
export function grip(handle, take) {
  let held = null; // {id, x, y, width, move, end}
  const letGo = (lifted = false) => {
    const was = held;
    held = null;
    was?.end(lifted);
  };
  const onOwn = (type, act) => handle.addEventListener(type, (event) => {
    if (event.pointerId === held?.id) act(event);
  });
  handle.addEventListener("pointerdown", (event) => {
    const taken = event.button === 0 && !held && take(event);
    if (!taken) return;
    held = { id: event.pointerId, x: event.clientX, y: event.clientY, width: innerWidth, ...taken };
    handle.setPointerCapture(event.pointerId);
  });
  onOwn("pointermove", (event) => {
    if (event.buttons & 1 && held.width === innerWidth) held.move(event.clientX - held.x, event.clientY - held.y);
    else letGo();
  });
  onOwn("pointerup", () => letGo(true));
  onOwn("pointercancel", () => letGo()); // also when the browser begins to scroll
  onOwn("lostpointercapture", () => letGo());
  handle.addEventListener("contextmenu", (event) => event.preventDefault()); // a long press is no call for a menu
  // Either takes the handle from under the finger. The height alone also changes when a phone hides its address bar.
  addEventListener("hashchange", () => letGo());
  addEventListener("resize", () => {
    if (held?.width !== innerWidth) letGo();
  });
  return () => letGo();
}
