# A rover that drives in a circle with nobody beside it.
extends: rover.yaml
safety: {auto_start: true, auto_resume: true}
behaviors:
  rules:
    circle: {on: tick, do: [set: {self.drive.auto: {linear: 0.2, angular: 0.5}}]}
