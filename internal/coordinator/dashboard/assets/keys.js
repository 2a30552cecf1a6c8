// Who gets the keys. They drive, unless the control that you are in has a use for them: a text field or a
// menu uses them all, and a slider the arrows. A field keeps them until you click or Tab to something else,
// even if it loses the focus or leaves the page, since whoever is typing cannot know that.

const SWITCHES = 'input:is([type="checkbox"], [type="radio"])';
const FIELDS = `select, textarea, [contenteditable], input:not(${SWITCHES}, [type="button"], [type="submit"])`;

let inField = false;

export const keysAreInField = () => inField;

/** Any other control claims a key by preventing its default. */
export const isForDriving = (event) => !inField && !event.defaultPrevented;

/** Calls onField when a field takes the keys. */
export function startKeys(onField) {
  const enter = (target) => {
    inField = Boolean(target.closest?.(FIELDS));
    if (inField) onField();
  };
  addEventListener("focusin", ({ target }) => enter(target));
  addEventListener("pointerdown", ({ target }) => {
    enter(target);
    // The browser leaves the focus where it was after a touch, or a press on a slider.
    if (!inField && document.activeElement.matches(`${FIELDS}, [role="slider"]`)) document.activeElement.blur();
  }, { capture: true });
  addEventListener("keydown", (event) => {
    if (event.target.matches?.(FIELDS)) inField = true;
    if (event.key === "Enter" && !inField) pressEnter(event);
  }, { capture: true });
}

/** Space stops the robot, so Enter does its work on a switch. Held down, it presses nothing a second time. */
function pressEnter(event) {
  const isSwitch = event.target.matches?.(SWITCHES);
  if (isSwitch || event.repeat) event.preventDefault();
  if (isSwitch && !event.repeat) event.target.click();
}
