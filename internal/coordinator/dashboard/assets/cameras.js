// Each camera's picture, with what was found in it: blobs, a detector's boxes, and tags.

import { byId, element, setText, showAge, showList, svgElement } from "./dom.js";
import { stock } from "./stock.js";
import { ageAt, ageOf, holders, valueOf, world, writerOf } from "./world.js";

const MAX_DRAWN = 100; // of each kind
const MAX_LABEL = 40;
const FOUND_LASTS_MS = 2000;

export function showCameras() {
  const cameras = holders("vision/preview").filter(([camera]) => world.previews.has(camera));
  byId("camera-card").hidden = !writerOf("vision/preview");
  const ages = cameras.map(([camera]) => ageAt(world.previews.get(camera).atMs)); // on a slow link, older than the robot's newest
  showAge(byId("camera-card"), ages.length > 0 ? Math.max(...ages) : Infinity, 3000);
  showList(byId("cameras"), cameras, cameraView);
}

function cameraView(camera) {
  const [image, marks, caption] = [element("img"), element("div"), element("figcaption")];
  const oldestFrame = frameLimit();
  image.alt = `The view of ${camera}`;
  const node = element("figure", "", image, marks, caption);
  // A phone fits the picture to a height, with its boxes in place, and a style sheet cannot find its shape.
  image.addEventListener("load", () => node.style.setProperty("--shape", image.naturalWidth / image.naturalHeight));
  let shown;
  const update = (preview) => {
    if (shown !== world.previews.get(camera)) {
      shown = world.previews.get(camera);
      image.src = `data:image/jpeg;base64,${shown.jpeg}`;
    }
    const oldest = oldestFrame(preview.frame);
    const recent = (component) => {
      const value = valueOf(camera, component);
      const isOld = ageOf(camera, component) > FOUND_LASTS_MS || (value.frame > 0 && value.frame < oldest);
      return isOld ? {} : value;
    };
    const [tracked, detected, tagged] = [recent("vision/blobs"), recent(stock("vision/detections")), recent(stock("vision/tags"))];
    const blobs = tracked.found && !Array.isArray(tracked.blobs) ? [tracked.largest] : first(tracked.blobs);
    const count = [tracked.blobs, detected.boxes, tagged.tags].reduce((sum, list) => sum + (list?.length ?? 0), 0);
    setText(caption, count > 0 ? `${camera} · ${count} detected` : camera);
    marks.replaceChildren(
      ...blobs.map((blob) => box("detection", blob)),
      ...first(detected.boxes).filter(isPlaced).reverse().map(labelledBox), // the surest on top
      ...first(tagged.tags).flatMap((tag) => outline(tag, tagged)),
    );
  };
  return { node, update };
}

/** Returns a function that is given each frame number that is shown, and returns the oldest that is still recent. */
function frameLimit() {
  let seen = [];
  return (frame) => {
    if (frame < seen.at(-1)?.frame) seen = []; // the robot has restarted
    if (frame !== seen.at(-1)?.frame) seen.push({ frame, atMs: world.nowMs });
    const isOld = (entry) => world.nowMs - entry?.atMs > FOUND_LASTS_MS;
    while (isOld(seen[1])) seen.shift();
    return isOld(seen[0]) ? seen[0].frame : 0;
  };
}

/** A very long list comes as a digest, which has only its length. */
const first = (list) => (Array.isArray(list) ? list.slice(0, MAX_DRAWN) : []);

const isPlaced = (found) => [found?.x, found?.y, found?.width, found?.height].every(Number.isFinite);

function box(className, { x, y, width, height }, ...children) {
  const made = element("div", className, ...children);
  Object.assign(made.style, {
    left: `${50 * (1 + x - width)}%`, top: `${50 * (1 + y - height)}%`, width: `${100 * width}%`, height: `${100 * height}%`,
  });
  return made;
}

function labelledBox(found) {
  const score = found.score > 0 ? ` ${Math.round(100 * found.score)}%` : "";
  const label = element("span", "label", `${String(found.label ?? "").slice(0, MAX_LABEL)}${score}`.trim());
  label.classList.toggle("inside", found.y - found.height < -0.85); // where there is no room above
  label.classList.toggle("leftward", found.x > 0.4);
  return box("detection named", found, label);
}

/** Draws a tag, whose corners are in pixels of a frame of this size. */
function outline(tag, { width, height }) {
  const corners = first(tag?.corners).map((corner) => [100 * corner?.x / width, 100 * corner?.y / height]);
  if (corners.length === 0 || !corners.flat().every(Number.isFinite)) return [];
  const shape = svgElement("svg", { class: "tag", viewBox: "0 0 100 100", preserveAspectRatio: "none" },
    svgElement("polygon", { points: corners.join(" ") }));
  const middle = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length;
  const label = element("span", "tag-label", String(tag.id));
  Object.assign(label.style, { left: `${middle(0)}%`, top: `${middle(1)}%` });
  return [shape, label];
}
