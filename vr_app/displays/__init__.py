"""Where frames go and input comes from: headset, desktop window or offscreen."""
