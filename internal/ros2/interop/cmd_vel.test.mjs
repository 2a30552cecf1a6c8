// What moves the rover, and what stops it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { ddsName, typeHash } from "./messages.mjs";
import { Peer, Rover, endAll, farSide, startBridge, startCyclonePeer, until } from "./rig.mjs";

const twistType = "geometry_msgs/Twist", stampedType = "geometry_msgs/TwistStamped";
const twist = (x, z) => ({ linear: { x, y: 0, z: 0 }, angular: { x: 0, y: 0, z } });

function stamped(x, z) {
  const now = Date.now(), nanoseconds = (now % 1000) * 1e6;
  return { header: { stamp: { sec: Math.floor(now / 1000), nsec: nanoseconds, nanosec: nanoseconds }, frame_id: "base_link" }, twist: twist(x, z) };
}

// The rover drives in small circles, so that it meets no wall however long a test takes.
const circle = [0.1, 0.8];
const settings = ["cameras=null", "sensors.rear-2=null", "api.listen=0.0.0.0:8080"];
let rover, bridge, peer;

const readerOf = (type) => `rt/cmd_vel ${ddsName(type)} typehash=${typeHash(type)};`;
const accepted = () => rover.commands();

async function driveInCircles() {
  peer.repeat("/cmd_vel", twistType, () => twist(...circle));
  await rover.moves(...circle);
}

// ignores checks that no command is accepted while the peer publishes ten more.
async function ignores() {
  const before = await accepted(), last = peer.published + 10;
  await until("they are published", () => peer.published >= last);
  await rover.ticks(10);
  assert.equal(await accepted(), before);
  await rover.stands();
}

// standsWhileCommanded checks that five more commands arrive, and move nothing.
async function standsWhileCommanded() {
  const last = (await accepted()) + 5;
  await until("commands arrive", async () => (await accepted()) >= last);
  const { components } = await rover.self();
  assert.deepEqual([components["drive/twist"], components["safety/status"].auto], [{ linear: 0, angular: 0, lateral: 0 }, false]);
}

before(async () => {
  rover = await Rover.start(...settings);
  peer = new Peer();
});
after(endAll);

test("without --cmd-vel nothing subscribes, and nothing moves", async () => {
  await rover.set("safety/auto", { enabled: true });
  bridge = startBridge();
  peer.repeat("/cmd_vel", twistType, () => twist(...circle));
  await peer.subscribe("/odom", "nav_msgs/Odometry").next();
  await ignores();
  assert.deepEqual(peer.readers, []);
  await bridge.end("SIGTERM");
});

test("a bridge that waits for a publisher sleeps, and says nothing amiss in the last domain", async () => {
  const idle = startBridge(["--cmd-vel", "--domain", "232"]);
  await idle.says(/attached/);
  const busyMS = () => 10 * readFileSync(`/proc/${idle.process.pid}/stat`, "utf8").split(" ").slice(13, 15).reduce((sum, n) => sum + Number(n), 0);
  const [before, began] = [busyMS(), Date.now()];
  await rover.ticks(100);
  assert.ok(busyMS() - before < (Date.now() - began) / 4);
  await idle.end("SIGTERM");
  assert.doesNotMatch(idle.log, /failed/);
});

test("a source that the robot lacks, or that is above auto, is refused with the fix", async () => {
  const refused = startBridge(["--cmd-vel", "--source", "drive/teleop"]);
  assert.equal((await refused.exited)[0], 1);
  assert.match(refused.log, /give --source one of \["drive\/auto"\]/);
});

test("the bridge does not turn auto on", async () => {
  await rover.set("safety/auto", { enabled: false });
  bridge = startBridge(["--cmd-vel"]);
  await standsWhileCommanded();
});

test("a Twist drives once auto is on, and none is passed on twice", async () => {
  await rover.moves(...circle);
  assert.deepEqual(peer.readers, [readerOf(twistType)]);
  peer.fallSilent();
  await rover.stands();

  const [before, published] = [await accepted(), peer.published];
  await driveInCircles();
  peer.fallSilent();
  await rover.stands();
  assert.ok((await accepted()) - before <= peer.published - published);
});

test("of a flood, a hundred a second are passed on at most", async () => {
  const began = Date.now(), before = await accepted();
  for (let i = 0; i < 1000; i++) peer.publish("/cmd_vel", twistType, twist(...circle));
  peer.repeat("/cmd_vel", twistType, () => twist(0, 0.5));
  await until("what followed has come", async () => (await rover.self()).components["drive/auto"].angular === 0.5);
  assert.ok((await accepted()) - before <= (Date.now() - began) / 10 + 1);
});

test("teleop overrides it", async () => {
  await driveInCircles();
  await until("the rover turns the other way", async () => (await rover.set("drive/teleop", { angular: -1 })) && (await rover.speeds()).angular < -0.9);
  await rover.moves(...circle);
});

test("a stop ends it, and neither the stop nor auto is undone", async () => {
  await rover.set("safety/stop", { engaged: true });
  await rover.stands();
  await standsWhileCommanded();
  assert.ok((await rover.self()).components["safety/status"].latched);
  await rover.set("safety/stop", { engaged: false });
  await standsWhileCommanded();
  await rover.moves(...circle);
});

test("NaN, an infinity and an old message move nothing", async () => {
  for (const [message, ageMS] of [[twist(NaN, 0.8), 0], [twist(0.1, Infinity), 0], [twist(...circle), 1000]]) {
    peer.repeat("/cmd_vel", twistType, () => message, ageMS);
    await rover.stands();
    await ignores();
  }
  await bridge.says(/dropped.*NaN/);
});

test("freezing the bridge stops the rover, and what was published meanwhile is not played afterwards", async () => {
  await driveInCircles();
  bridge.process.kill("SIGSTOP");
  await rover.stands();
  await ignores();
  peer.fallSilent();
  const before = await accepted(), thawed = Date.now() / 1000;
  bridge.process.kill("SIGCONT");
  await peer.subscribe("/imu", "sensor_msgs/Imu").next((imu) => imu.header.stamp.sec > thawed);
  assert.equal(await accepted(), before);
  await driveInCircles();
});

test("on localhost, the kernel drops what another machine sends to any of the bridge's ports", async () => {
  const sockets = () => execFileSync("ss", ["-Huanpm", "--oneline"], { encoding: "utf8" }).split("\n")
    .filter((line) => line.includes(`pid=${bridge.process.pid},`))
    .map((line) => line.match(/(?<address>[\d.]+):(?<port>\d+) .*,d(?<dropped>\d+)\)/).groups)
    .filter(({ address }) => address !== "127.0.0.1");
  const open = sockets();
  assert.ok(open.length > 0);
  for (const { port } of open) execFileSync(farSide[0], [...farSide.slice(1), "bash", "-c", `echo hello >/dev/udp/192.0.2.1/${port}`]);
  await until("each has dropped one", () => sockets().every(({ dropped }, i) => Number(dropped) > Number(open[i].dropped)));
});

test("what was published while the robot was away is not played once it is back", async () => {
  await driveInCircles();
  await rover.end("SIGTERM");
  await bridge.says(/the connection ended/);
  const last = peer.published + 3;
  await until("more are published", () => peer.published >= last);
  peer.fallSilent();
  rover = await Rover.start(...settings);
  await bridge.says(/the connection ended.*attached.*has a publisher/s);
  await rover.ticks(30);
  assert.equal(await accepted(), 0);
});

test("killing the publisher stops the rover", async () => {
  await driveInCircles();
  await peer.end();
  await rover.stands();
});

test("a Cyclone DDS program drives by both types in turn, and reads the speed back from /odom", async () => {
  const cyclone = startCyclonePeer();
  await rover.underAuto("/odom shows the speed", () => /odom base_link 0.10/.test(cyclone.log));
  for (const turn of [0.8, 0.7]) await until(`it asks for ${turn}`, async () => (await rover.self()).components["drive/auto"].angular === turn);
  await cyclone.end();
  await rover.stands();
});

test("a TwistStamped drives, and killing the bridge stops the rover", async () => {
  peer = new Peer();
  peer.repeat("/cmd_vel", stampedType, () => stamped(-0.1, -0.8));
  await rover.moves(-0.1, -0.8);
  assert.ok(peer.readers.includes(readerOf(stampedType)));
  await bridge.end();
  await rover.stands();
  await peer.end();
});

test("from another machine, in a domain and a namespace of its own, it drives as far as avoid allows", async () => {
  await rover.end("SIGTERM");
  rover = await Rover.start(...settings, "sim.walls=[[0.5, -1, 0.5, 1]]");
  bridge = startBridge(["--cmd-vel", "--url", "192.0.2.1:8080", "--discovery", "subnet", "--interface", "far", "--namespace", "fleet/r1"], {
    prefix: farSide,
    env: { ROS_DOMAIN_ID: "7", COGNET_TOKEN: readFileSync("state/token", "utf8") },
  });
  peer = new Peer(7);
  peer.repeat("/fleet/r1/cmd_vel", twistType, () => twist(0.3, 0));
  const odometry = peer.subscribe("/fleet/r1/odom", "nav_msgs/Odometry");
  await rover.underAuto("the rover has driven", () => odometry.all().some((odom) => odom.pose.pose.position.x > 0.15));
  assert.ok([...peer.writers.keys()].every((name) => name.startsWith("rt/fleet/r1/")));
  await rover.underAuto("avoid holds it back", async () => (await rover.self()).components["safety/status"].holding_back);
  await rover.moves(0, 0);
  assert.ok((await rover.self()).components["body/pose"].x < 0.5 - 0.12 - 0.05);
});
