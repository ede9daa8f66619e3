"""Motor resonance: seeing and making gestures with the same motor knowledge."""
