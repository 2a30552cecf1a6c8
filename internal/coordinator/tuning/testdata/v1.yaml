# Written by cognet tune --save. At each start, every value here takes the place of the config's.
# "config" is what the config said at the time. Delete a line, or the file, to undo it.
version: 1
settings:
  "drive.max_speed": {value: 0.2, config: 0.5}
  "drive.max_turn": {value: 1, config: 4}
  "systems.chase.points": {value: [{"ki":0.5,"kp":1}], config: []}
  "systems.chase.speed": {value: 0.3, config: 0.5}
  "systems.chase.wait": {value: "250ms", config: "1s"}
  "systems.gone.gain": {value: 2, config: 1}
