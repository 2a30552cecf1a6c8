// The one thing that the layout cannot work out in a style sheet.

import { byId } from "./dom.js";

/** Tells each camera's figure the shape of its picture, so that a phone can fit it to a height with its boxes in place. */
export function startFrame() {
  byId("cameras").addEventListener("load", ({ target: picture }) => {
    picture.closest("figure").style.setProperty("--shape", picture.naturalWidth / picture.naturalHeight);
  }, { capture: true });
}
