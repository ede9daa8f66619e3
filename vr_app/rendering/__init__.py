"""Drawing a View with OpenGL 3.3 core."""
