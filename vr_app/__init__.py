"""The command line, the frame loop, the renderer and the displays."""
