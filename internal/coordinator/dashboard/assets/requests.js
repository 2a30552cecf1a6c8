// What the page has asked of the guard and not seen done yet. A stop is easy and a release is hard.

import { link, mark, post, send } from "./link.js";
import { valueOf, world } from "./world.js";

const RESEND_MS = 500;

export const safetyStatus = () => valueOf("self", "safety/status");
export const latched = () => Boolean(safetyStatus()?.latched || valueOf("self", "safety/stop")?.engaged);

/** A halt goes two ways, since either connection may be the one that is stuck, and again until the robot shows it. */
class Halt {
  pending = false;
  pressedAt = -Infinity;
  #pendingSince = 0;
  #sentAt = 0;

  constructor(component, value, isShown) {
    Object.assign(this, { component, value, isShown });
  }

  press() {
    this.#send();
    this.pressedAt = mark();
    if (!this.pending) this.#pendingSince = this.pressedAt;
    this.pending = true;
  }

  /** A frame from before the press proves nothing, since a release may have been on its way. */
  follow() {
    if (!this.pending) return;
    if (link.arrivedUpTo >= this.#pendingSince && !world.status.hung && this.isShown()) this.pending = false;
    else if (performance.now() - this.#sentAt > RESEND_MS) this.#send();
  }

  isOverdue() {
    return this.pending && performance.now() - this.#pendingSince > RESEND_MS;
  }

  #send() {
    this.#sentAt = performance.now();
    send("self", this.component, this.value);
    post("coordinator/mutations", { mutations: [{ entity_id: "self", set_components: { [this.component]: this.value } }] })
      .catch(() => {}); // it is sent again
  }
}

/** A permission to move is sent once, so that it cannot undo a later halt. If it is not given, refusal says why. */
class Permission {
  pending = false;
  refusal = "";
  #askedAt = 0;

  constructor(component, value, isShown, whyNot) {
    Object.assign(this, { component, value, isShown, whyNot });
  }

  ask() {
    send("self", this.component, this.value);
    this.#askedAt = mark();
    Object.assign(this, { pending: true, refusal: "" });
  }

  end(refusal = "") {
    Object.assign(this, { pending: false, refusal });
  }

  follow() {
    if (this.isShown()) this.end();
    else if (this.pending && link.settledUpTo >= this.#askedAt) this.end(this.whyNot());
  }
}

export const stop = new Halt("safety/stop", { engaged: true }, latched);

// The status stands still while the tick does, but the input is taken.
export const autoOff = new Halt("safety/auto", { enabled: false }, () => !safetyStatus()?.auto || valueOf("self", "safety/auto")?.enabled === false);

const LOST = "it did not arrive, or was undone at once";

export const release = new Permission("safety/stop", { engaged: false }, () => !latched(),
  () => (valueOf("self", "safety/stop")?.engaged ? LOST : "its cause has not ended. Put that right first"));

export const autoOn = new Permission("safety/auto", { enabled: true }, () => safetyStatus()?.auto,
  () => (valueOf("self", "safety/auto")?.enabled && safetyStatus()?.auto_off) || LOST);
