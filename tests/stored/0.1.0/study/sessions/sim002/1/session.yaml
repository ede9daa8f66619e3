format: 1
participant: sim002
session: 1
display: simulated
pilot: false
versions:
  cubelab: 0.1.0
  numpy: 2.4.6
  openvr: 2.12.1401
  PyOpenGL: 4.0.0
  glfw: 2.11.1
  pyarrow: 27.0.0
  python: 3.11.7
  system: Linux 7.3.0-fc-v892
devices:
  population:
    strategy: mixed
    motor_delay: 0.35
    lapses: 0.02
    learning: 0.3
    spread: 0.15
settings:
  format: 1
  version: '1'
  seed: 1
  actions:
    push: Stoßen
    rühren: Umrühren
  texts:
    instructions:
    - Welcome! Stand or sit comfortably, look straight ahead, and press {button}.
    - The red cube is a hand. It will do something with the other cubes. As soon as
      you know which action it is, press {button}. Then point at the action's name,
      and press again. Be as quick as you can while still being right. Press {button}
      to go on.
    - First you will see one example of each action, with its name in green. Watch
      it to the end. Press {button} to begin.
    example: Watch this example to its end. Its name is green.
    example_over: Now press {button}.
    example_choose: Point at the green name, and press again.
    confirm: Is everything clear? In the test, press {button} as soon as you know
      the action. Point at your answer below, and press.
    start_test: Start the test
    examples_again: See the examples again
    too_late: The action is over. Press {button}.
    choose: Point at the action's name, and press. For a rest, press {rest_button}
      first.
    rest_next: Point at the action's name, and press. A rest follows.
    rest: Have a rest. You have done {done} of {total}. Press {button} when you are
      ready.
    wait: One moment, please. We will go on shortly.
    no_controller: The controller is asleep. Please press its system button.
    go_on: Press {button} when you are ready to go on.
    goodbye: Danke!
    button: the trigger
    rest_button: the menu button
    desktop_button: the mouse button or the space bar
    desktop_rest_button: the right mouse button
  timing:
    gap: 0.2
    double_press: 0.15
    goodbye: 0.05
  order:
    longest_run: 0
    rest_every: 0
  scene:
    distance: 1.25
    eye_height: 0.7
  allow:
    mixed_origins: false
    unequal_counts: false
  equipment:
    antialiasing: 0
    proximity_sensor: true
    timing_patch: false
    photon_offset: 0.0
  recording:
    cling: 0.02
  form:
  - age
  - sex
  - handedness
  esec:
    touch: 0.004
    release: 0.008
    enclosed: 0.008
    far: 0.1
    distance_change: 0.01
    moved: 0.01
    inside: 0.01
    window: 0.5
    hold: 0.2
  analysis:
    machine: paper
    other_machines:
    - paper
    - esec
    - early
    motor_lag: 0.3
  exclusions: {}
training:
- push0
- rühren0
order:
- rühren1
- push1
scenarios:
  push0:
    action: push
    use: training
    origin: imported
    sha256: 85aeb98562de1ea50c57474448fe2a1e4a703de72b1b69ee3b26c353aa7d71c9
  push1:
    action: push
    use: test
    origin: imported
    sha256: 03ef5912ac9524775f6b68d41383efdcf217c968e81700cec6a40cfeaca25d94
  rühren0:
    action: rühren
    use: training
    origin: imported
    sha256: c4cb7742d01a8a489db00263c6ff1d20c13d39f0b868fd154e980d2c274d452a
  rühren1:
    action: rühren
    use: test
    origin: imported
    sha256: 7d45049627f1bd003b8182a3bba685f4a52f55b8bd468050f01a813c56ed29ca
