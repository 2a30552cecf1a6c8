// Uses Foxglove's own client on a simulated rover that has a lidar, a camera and a receiver.
// It subscribes to everything, holds the panels' messages to the official schemas, drives
// as the Teleop panel does, and leaves the rover stopped. The argument is the route's address.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as official from "@foxglove/schemas/jsonschema.js";
import protocol from "@foxglove/ws-protocol";
import Ajv from "ajv";
import WebSocket from "ws";

const { FoxgloveClient } = protocol;
const ws = new WebSocket(process.argv[2], [FoxgloveClient.SUPPORTED_SUBPROTOCOL], { origin: "https://elsewhere.example" });
const client = new FoxgloveClient({ ws });
const ajv = new Ajv({ strict: false });
const subscribed = new Map(); // channels, by the id of the subscription
const latest = new Map(); // values, by topic
const statuses = [];

client.on("error", assert.ifError);
client.on("serverInfo", (info) => assert.deepEqual([info.capabilities, info.supportedEncodings], [["clientPublish"], ["json"]]));
client.on("status", ({ message }) => statuses.push(message));
client.on("advertise", (channels) => {
  for (const channel of channels) {
    assert.deepEqual([channel.encoding, channel.schemaEncoding, JSON.parse(channel.schema).type], ["json", "jsonschema", "object"]);
    assert.doesNotMatch(channel.schema, /"items":\{"type":"array"/, "the app refuses a list of lists");
    subscribed.set(client.subscribe(channel.id), channel);
  }
});
client.on("message", ({ subscriptionId, timestamp, data }) => {
  const { topic, schemaName } = subscribed.get(subscriptionId);
  const value = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(data));
  assert.ok(Math.abs(Number(timestamp / 1_000_000n) - Date.now()) < 60_000, `${topic} is not stamped with the time of day`);
  if (topic.startsWith("/foxglove/")) {
    const schema = official[schemaName.replace("foxglove.", "")];
    assert.ok(ajv.validate(schema, value), `${topic}: ${ajv.errorsText()}`);
    for (const key of Object.keys(value)) assert.ok(key in schema.properties, `${topic} may not have ${key}`);
  }
  latest.set(topic, value);
});

/** Calls holds twenty times a second until it is true. */
async function until(what, holds) {
  for (const deadline = Date.now() + 25_000; !holds(); await sleep(50)) {
    assert.ok(Date.now() < deadline, `waited in vain until ${what}; the robot said ${JSON.stringify(statuses)}`);
  }
}

/** Advertises a topic, and returns a function that publishes on it. */
function publisher(topic, schemaName) {
  const id = client.advertise({ topic, encoding: "json", schemaName });
  return (value) => client.sendMessage(id, new TextEncoder().encode(JSON.stringify(value)));
}

const panels = ["self/pose", "self/transform", "lidar/scan", "gps/fix", "gps/mount", "front/image", "front/video", "front/calibration", "front/mount"];
for (const topic of [...panels.map((name) => `/foxglove/${name}`), "/imu/fusion/filter", "/lidar/range/scan", "/self/drive/twist"]) {
  await until(`${topic} has a message`, () => latest.has(topic));
}
await until("the scan shows the wall", () => Math.abs(Math.min(...latest.get("/foxglove/lidar/scan").ranges) - 2) < 0.1);
assert.ok(latest.get("/foxglove/front/image").data.startsWith("/9j/"), "the image is no JPEG");
assert.equal(latest.get("/foxglove/front/calibration").K[0], 125);

publisher("/clicked_point", "geometry_msgs/PointStamped");
const teleop = publisher("/self/drive/teleop", "geometry_msgs/Twist");
const stop = publisher("/self/safety/stop", "safety/stop");
const speed = () => latest.get("/self/drive/twist").linear;
const latched = () => latest.get("/self/safety/status")?.latched;
const pressUp = () => teleop({ linear: { x: 1, y: 0, z: 0 }, angular: { x: 0, y: 0, z: 0 } });

await until("the rover has driven, at its own top speed", () => {
  pressUp();
  assert.ok(speed() <= 0.4);
  return speed() === 0.4 && latest.get("/foxglove/self/transform").translation.x > 0.2;
});
await until("the rover halts once the button is let go", () => speed() === 0);
assert.deepEqual(statuses.filter((text) => !/too slow|held up/.test(text)), []); // a busy machine may cause those

stop({ engaged: true });
await until("the stop latches", latched);
stop({ engaged: false });
await until("the release is refused", () => statuses.some((text) => text.includes("to release one")));
client.close();
