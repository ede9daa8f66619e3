"""Events in Kinect recordings of a person and two objects (Do and Pustejovsky, *Learning event representation*)."""
