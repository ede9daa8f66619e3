format: 1
participant: P1
session: 1
display: headset
pilot: false
versions:
  cubelab: 0.1.0
  numpy: 2.4.6
  openvr: 2.12.1401
  PyOpenGL: 4.0.0
  glfw: 2.11.1
  pyarrow: 27.0.0
  python: 3.11.7
  system: Linux 7.3.0-fc-v793
devices:
  graphics: llvmpipe (LLVM 15.0.6, 256 bits)
  opengl: 4.5 (Core Profile) Mesa 22.3.6
  runtime: stand-in
  headset: Stand-in headset
  controllers:
  - vive_controller
  eye_pixels:
  - 144
  - 160
  refresh_rate: 90.0
  vsync_to_photons: 0.0093
  motion_smoothing: false
  trigger_threshold: 0.5
settings:
  format: 1
  version: '1'
  seed: 1
  actions:
    push: Push
    lay: Lay
  texts:
    instructions:
    - Welcome! Stand or sit comfortably, look straight ahead, and press {button}.
    - The red cube is a hand. It will do something with the other cubes. As soon as
      you know which action it is, press {button}. Then point at the action's name,
      and press again. Be as quick as you can while still being right. Press {button}
      to go on.
    - First you will see one example of each action, with its name in green. Watch
      it to the end. Press {button} to begin.
    example: Watch this example. Its name is green.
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
    goodbye: That was the last one. Thank you! You can take the headset off.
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
  exclusions: {}
training:
- push0
- lay0
order:
- push2
- lay2
- lay1
- push1
scenarios:
  push0:
    action: push
    use: training
    origin: imported
    sha256: 4f0bf2f5fd32ecefa33db21b536aa953c1da02e57fd752806b91767b8f87d10a
  push1:
    action: push
    use: test
    origin: imported
    sha256: e0ca6699e4c2636a0fe821e220a0b41cc6ea133b54f5634e49b184e67c2023bd
  push2:
    action: push
    use: test
    origin: imported
    sha256: 098fd67513935d913afd8c9921fed54ad011b5f9376253f5884ef546a2be826f
  lay0:
    action: lay
    use: training
    origin: imported
    sha256: 884e2eb9787ffdb05bdb6695bf53185eba7890c2cc5c24bcab9145346bf45a69
  lay1:
    action: lay
    use: test
    origin: imported
    sha256: 0b0dfdcd38ab5c97aeea7c1665e0371f1eb09405f74c242ca72c33009f73cf86
  lay2:
    action: lay
    use: test
    origin: imported
    sha256: f7d38fba569d7da539874c70dd8f1cbc7396a89336cefbf931b3c8177504f4f1
