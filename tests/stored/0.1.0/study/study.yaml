# The format of this file. Leave it as it is.
format: 1

# Every participant must see the same study. Once the first has been tested, a change to the scenarios,
# seed, actions, texts, timing, order, scene, timing patch or photon offset needs a new version
# here. Each trial records it.
version: '1'

# With the participant's ID and the session's number, this fixes the order of the trials.
seed: 1

# From 2 to 20 actions, as "name: label". The name goes in the logs, and the label on the board.
actions:
  push: Stoßen
  rühren: Umrühren

# What the participant reads. Each entry of "instructions" is a page.
# {button} and {rest_button} stand for the names at the end, which differ between headset and desktop.
# {done} and {total} count the test trials.
texts:
  instructions:
  - Welcome! Stand or sit comfortably, look straight ahead, and press {button}.
  - The red cube is a hand. It will do something with the other cubes. As soon as you know which action
    it is, press {button}. Then point at the action's name, and press again. Be as quick as you can while
    still being right. Press {button} to go on.
  - First you will see one example of each action, with its name in green. Watch it to the end. Press
    {button} to begin.
  example: Watch this example to its end. Its name is green.
  example_over: Now press {button}.
  example_choose: Point at the green name, and press again.
  confirm: Is everything clear? In the test, press {button} as soon as you know the action. Point at your
    answer below, and press.
  start_test: Start the test
  examples_again: See the examples again
  too_late: The action is over. Press {button}.
  choose: Point at the action's name, and press. For a rest, press {rest_button} first.
  rest_next: Point at the action's name, and press. A rest follows.
  rest: Have a rest. You have done {done} of {total}. Press {button} when you are ready.
  wait: One moment, please. We will go on shortly.
  no_controller: The controller is asleep. Please press its system button.
  go_on: Press {button} when you are ready to go on.
  goodbye: Danke!
  button: the trigger
  rest_button: the menu button
  desktop_button: the mouse button or the space bar
  desktop_rest_button: the right mouse button

# In seconds.
#   gap: the empty table before each trial.
#   double_press: a press this soon after the last one is a slip of the finger, and is ignored.
#   goodbye: how long the last message stays.
timing:
  gap: 0.2
  double_press: 0.15
  goodbye: 0.05

# Either is off at 0.
#   longest_run: at most this many trials of one action in a row.
#   rest_every: a rest after each so many trials. Participants can also ask for one at any time.
order:
  longest_run: 0
  rest_every: 0

# Where the eyes are, in metres: back from the middle of the table, and above its top.
scene:
  distance: 1.25
  eye_height: 0.7

# What `cubelab run` refuses, unless it is allowed here.
#   mixed_origins: generated scenarios beside recorded or imported ones.
#   unequal_counts: more test trials of one action than of another.
allow:
  mixed_origins: false
  unequal_counts: false

# This lab's equipment.
#   antialiasing: samples a pixel; 0, 2, 4 or 8.
#   proximity_sensor: pause when the headset says that it is off the head.
#   timing_patch: a square for a photodiode, which is white while a scenario plays.
#   photon_offset: seconds by which frames reach the eyes later than the runtime says.
equipment:
  antialiasing: 0
  proximity_sensor: true
  timing_patch: false
  photon_offset: 0.0

# For `cubelab record`.
#   cling: within this many metres of a surface, a held cube is drawn to it. The hand keeps to a cube as far.
recording:
  cling: 0.02

# What the experimenter's desk asks about each participant.
form:
- age
- sex
- handedness

# The thresholds of the event chains, in metres; window and hold are in seconds.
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

# For `cubelab analyze`.
#   machine: the predictor that people are compared with; paper, esec, early, hmm or qsr.
#   other_machines: those under which the report checks who is ahead. hmm and qsr take minutes, and need extras.
#   motor_lag: the least seconds from a change in the scene to a press that it causes.
analysis:
  machine: paper
  other_machines:
  - paper
  - esec
  - early
  motor_lag: 0.3

# Participants that analyses leave out. Write each on a line beneath, indented, as "ID: reason".
exclusions:
  sim002: ein Test
